;redcode
;name Pebble
;author Corehill
;strategy Stone: throws a DAT at every fourth cell, in a scattered order.
;assert CORESIZE % 4 == 0
;show source

stride  equ     4*719           ; four times a prime: every fourth cell is hit once before any is hit twice

bomb    dat     #0, #0                  ; the only one of our four lines that is ever hit
start   mov     bomb, bomb+stride
        add     #stride, start          ; aim the next throw
        jmp     start

        end     start
