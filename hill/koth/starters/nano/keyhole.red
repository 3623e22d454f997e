;redcode-nano
;name Keyhole
;author Corehill
;strategy Scanner: looks for a cell that is not empty, then wipes the core from there.
;assert CORESIZE == 80
;show source

stride  equ     4
first   equ     12

eye     add.ab  #stride, #first         ; its own B field is the pointer
start   jmz.f   eye, @eye               ; move on while both fields there are 0
wipe    mov     bomb, >eye
        jmp     wipe, <eye-2            ; the decrement trips imps that come up from behind
bomb    dat     0, bomb-eye+1

        end     start
