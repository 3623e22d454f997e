;redcode-94nop
;name Lantern
;strategy Scans for code, stuns the core from there, then clears it.
;assert CORESIZE == 8000
step    equ 20
gap     equ 10
        org scan

ptr     dat 100+gap, 100
        dat 0, 0
scan    add inc, ptr
        sne *ptr, @ptr
        jmp scan
sweep   mov stun, >ptr
        jmn.a sweep, ptr        ; until a stun lands on ptr itself
        spl #0
clear   mov bomb, >ptr
        jmp clear
stun    spl #0, 20              ; 20 restarts ptr beyond our code
bomb    dat 0, 20
inc     dat step, step
