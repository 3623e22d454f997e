;redcode-94nop
;name Lantern
;strategy Scans for code, stuns the core from there, then clears it.
;assert CORESIZE == 8000
step    equ 20                  ; tune
gap     equ 10                  ; tune 4..40
first   equ 100                 ; tune
        org scan

ptr     dat first+gap, first
        dat 0, 0
scan    add inc, ptr
        sne *ptr, @ptr
        jmp scan
        spl #0                  ; feeds the loop, so one hit need not end it
sweep   mov stun, >ptr
        mov stun, >ptr
        jmn.a sweep, ptr        ; until a stun lands on ptr itself
        mov bomb, stun          ; from now on, sweep with DATs
        dat 0, 0
stun    spl #0, 20              ; 20 restarts ptr beyond our code
bomb    dat 1, 20
inc     dat step, step
