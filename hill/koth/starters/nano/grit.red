;redcode-nano
;name Grit
;author Corehill
;strategy Stone: throws a DAT at every fifth cell, in a scattered order.
;assert CORESIZE == 80
;show source

stride  equ     35              ; a multiple of 5, so that the bombs miss our four lines

start   mov     bomb, start-1+stride
        add     #stride, start          ; aim the next throw
        jmp     start
bomb    dat     0, 0

        end     start
