;redcode-tiny
;name Plain silk
;author Corehill
;strategy Paper: three copy steps and a bombing line.
;assert CORESIZE == 800

spot1   equ     505     ; tune
spot2   equ     579     ; tune
away    equ     83      ; tune
step1   equ     581     ; tune
step2   equ     755     ; tune
step3   equ     324     ; tune
from    equ     722     ; tune
to      equ     56      ; tune

start   spl     1, >spot1               ; six processes in step, one for each line
        mov.i   -1, #0
        spl     1, >spot2
        mov.i   <twin, {twin            ; a second copy, far from the first
twin    spl     silk+away+6, silk+6

silk    spl     @0, >step1
        mov.i   }silk, >silk
        mov.i   }from, {to
        mov.i   {silk, <back            ; the last copy is made backwards
back    djn.f   @0, >step2
        dat     >step3, >1

        end     start
