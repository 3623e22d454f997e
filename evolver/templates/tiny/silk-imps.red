;redcode-tiny
;name Silk with imps
;author Corehill
;strategy Paper: copies bomb, and lay their imp lines one ring step apart.
;assert CORESIZE == 800

spot1   equ     573     ; tune
spot2   equ     77      ; tune
spot3   equ     589     ; tune
away    equ     543     ; tune
step1   equ     343     ; tune
step2   equ     209     ; tune
from    equ     609     ; tune
to      equ     327     ; tune
junk    equ     278     ; tune

start   spl     1, }spot1               ; eight processes in step, one for each line
        spl     1, >spot2
        spl     1, >spot3
        mov.i   <twin, {twin            ; a second copy, far from the first
twin    spl     silk+away+8, silk+8

silk    spl     @0, >step1
        mov.i   }silk, >silk
second  spl     @0, >step2
        mov.i   }second, >second
third   spl     @0, >267
        mov.i   }third, >third
        mov.i   }from, >to
        mov.i   #junk, 267

        end     start
