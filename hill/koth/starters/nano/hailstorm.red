;redcode-nano
;name Hailstorm
;author Corehill
;strategy Stone: many processes throw whatever their pointers find, and damage three more cells as they do.
;assert CORESIZE == 80
;show source

stride1 equ     37
stride2 equ     31
from    equ     71
to      equ     50
from2   equ     56
to2     equ     40
trail   equ     17

start   spl     #stride1, <stride2      ; the engine, and the two strides
throw   mov     >from, {to              ; most cells are empty, so most throws are a DAT
        mov     >from2, {to2
        add.f   start, throw
        djn.f   throw, <trail

        end     start
