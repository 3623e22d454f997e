;redcode-94nop
;name Lantern
;strategy Scans for code, then clears the core from there.
;assert CORESIZE == 8000
step    equ 20
gap     equ 10
        org scan

ptr     dat 100+gap, 100
        dat 0, 0
scan    add inc, ptr
        sne *ptr, @ptr
        jmp scan
clear   mov bomb, >ptr
        jmp clear
bomb    dat 0, 0
inc     dat step, step
