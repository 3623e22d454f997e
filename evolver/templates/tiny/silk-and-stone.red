;redcode-tiny
;name Silk and stone
;author Corehill
;strategy A stone against scanners, beside a paper against stones.
;assert CORESIZE == 800

spot1   equ     295     ; tune
spot2   equ     791     ; tune
spot3   equ     495     ; tune
away1   equ     712     ; tune
away2   equ     227     ; tune
stride  equ     559     ; tune
hop     equ     168     ; tune
trail   equ     292     ; tune
step1   equ     435     ; tune
step2   equ     233     ; tune
from    equ     145     ; tune
to      equ     59      ; tune

start   spl     1, >spot1               ; six processes in step, one for each line
        mov.i   -1, #0
        spl     1, >spot2
        mov.i   <tostone, {tostone
tostone spl     stone+away1+6, stone+6
        mov.i   <tosilk, {tosilk
tosilk  jmp     silk+away2+6, silk+6

stone   spl     #0, >spot3
throw   mov.i   bomb, @aim
hit     add.ab  #stride, aim            ; bombed in the end, which stops the stone before it does worse
aim     mov.i   bomb, *hit-stride*150
        djn.f   throw, }trail
bomb    dat     #hop, >1

silk    spl     @0, <step1
        mov.i   }silk, >silk
        mov.i   {from, {to
        mov.i   {silk, <back            ; the last copy is made backwards
back    djn.f   @0, >step2

        end     start
