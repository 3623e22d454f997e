;redcode-94nop
;name Silk, imps and stone
;author Corehill
;strategy A stone against scanners, beside a paper whose imps are hard to kill.
;assert CORESIZE == 8000

spot1   equ     864     ; tune
spot2   equ     3361    ; tune
spot3   equ     5634    ; tune
away1   equ     3728    ; tune
away2   equ     1908    ; tune
stride  equ     6419    ; tune
hop     equ     7133    ; tune
trail   equ     4668    ; tune
step1   equ     7325    ; tune
step2   equ     4945    ; tune
from    equ     4424    ; tune
to      equ     1680    ; tune
junk    equ     1752    ; tune

start   spl     1, >spot1               ; eight processes in step, one for each line
        spl     1
        spl     1, <spot2
        mov.i   <tostone, {tostone
tostone spl     stone+away1+8, stone+8
        mov.i   <tosilk, {tosilk
tosilk  jmp     silk+away2+8, silk+8

stone   spl     #0, }spot3
        spl     #0, #0
throw   mov.i   bomb, @aim
hit     add.ab  #stride, aim            ; bombed in the end, which stops the stone before it does worse
aim     mov.i   bomb, *hit-stride*1142
        djn.f   throw, <trail
bomb    dat     #hop, >1
        dat     0, 0

silk    spl     @0, >step1
        mov.i   }silk, >silk
second  spl     @0, {step2
        mov.i   }second, >second
third   spl     @0, {2667
        mov.i   }third, >third
        mov.i   #from, >to
        mov.i   #junk, 2667

        for     MAXLENGTH-CURLINE-58
        dat     0, 0
        rof

; Quickscan. A pair of cells that differ jumps into the decoder, which multiplies "found" up to their address.
; The B operand of each jump first nudges one factor, so that a few lines decode every pair.
qbase   equ     4412
qfirst  equ     6829
qsecond equ     2171
qthird  equ     3069
qpair   equ     7857
qreach  equ     40      ; tune 10..90 from each bomb to its partner
qstride equ     7       ; tune 3..14
qthrows equ     14      ; tune 2..14

quick   seq.i   found+qbase, found+qpair+qbase
        jmp     which
        seq.i   found+qbase*qfirst, found+qpair+qbase*qfirst
        jmp     by1
        seq.i   found+(qbase-1)*qfirst, found+qpair+(qbase-1)*qfirst
        jmp     by1, <found
        seq.i   found+(qbase+1)*qfirst, found+qpair+(qbase+1)*qfirst
        jmp     by1, >found
        seq.i   found+qbase*(qfirst-1), found+qpair+qbase*(qfirst-1)
        jmp     by1, <table
        seq.i   found+qbase*(qfirst+1), found+qpair+qbase*(qfirst+1)
        jmp     by1, >table
        seq.i   found+qbase*qfirst%CORESIZE*qsecond, found+qpair+qbase*qfirst%CORESIZE*qsecond
        jmp     by2
        seq.i   found+(qbase-1)*qfirst%CORESIZE*qsecond, found+qpair+(qbase-1)*qfirst%CORESIZE*qsecond
        jmp     by2, <found
        seq.i   found+(qbase+1)*qfirst%CORESIZE*qsecond, found+qpair+(qbase+1)*qfirst%CORESIZE*qsecond
        jmp     by2, >found
        seq.i   found+qbase*(qfirst-1)%CORESIZE*qsecond, found+qpair+qbase*(qfirst-1)%CORESIZE*qsecond
        jmp     by2, <table
        seq.i   found+qbase*(qfirst+1)%CORESIZE*qsecond, found+qpair+qbase*(qfirst+1)%CORESIZE*qsecond
        jmp     by2, >table
        seq.i   found+qbase*qfirst%CORESIZE*(qsecond-1), found+qpair+qbase*qfirst%CORESIZE*(qsecond-1)
        jmp     by2, {table
        seq.i   found+qbase*qfirst%CORESIZE*(qsecond+1), found+qpair+qbase*qfirst%CORESIZE*(qsecond+1)
        jmp     by2, }table
        seq.i   found+qbase*qfirst%CORESIZE*qsecond%CORESIZE*qthird, found+qpair+qbase*qfirst%CORESIZE*qsecond%CORESIZE*qthird
        jmp     by3
        seq.i   found+(qbase-1)*qfirst%CORESIZE*qsecond%CORESIZE*qthird, found+qpair+(qbase-1)*qfirst%CORESIZE*qsecond%CORESIZE*qthird
        jmp     by3, <found
        seq.i   found+(qbase+1)*qfirst%CORESIZE*qsecond%CORESIZE*qthird, found+qpair+(qbase+1)*qfirst%CORESIZE*qsecond%CORESIZE*qthird
        jmp     by3, >found
        seq.i   found+qbase*(qfirst-1)%CORESIZE*qsecond%CORESIZE*qthird, found+qpair+qbase*(qfirst-1)%CORESIZE*qsecond%CORESIZE*qthird
        jmp     by3, <table
        seq.i   found+qbase*(qfirst+1)%CORESIZE*qsecond%CORESIZE*qthird, found+qpair+qbase*(qfirst+1)%CORESIZE*qsecond%CORESIZE*qthird
        jmp     by3, >table
        seq.i   found+qbase*qfirst%CORESIZE*(qsecond-1)%CORESIZE*qthird, found+qpair+qbase*qfirst%CORESIZE*(qsecond-1)%CORESIZE*qthird
        jmp     by3, {table
        seq.i   found+qbase*qfirst%CORESIZE*(qsecond+1)%CORESIZE*qthird, found+qpair+qbase*qfirst%CORESIZE*(qsecond+1)%CORESIZE*qthird
        jmp     by3, }table
        seq.i   found+qbase*qfirst%CORESIZE*qsecond%CORESIZE*(qthird-1), found+qpair+qbase*qfirst%CORESIZE*qsecond%CORESIZE*(qthird-1)
        jmp     by3, <table2
        seq.i   found+qbase*qfirst%CORESIZE*qsecond%CORESIZE*(qthird+1), found+qpair+qbase*qfirst%CORESIZE*qsecond%CORESIZE*(qthird+1)
        jmp     by3, >table2
        jmp     start

table   dat     qsecond, qfirst
table2  dat     0, qthird
by3     mul.b   table2, found
by2     mul.ab  table, found
by1     mul.b   table, found
which   sne.i   quick-1, @found         ; if the first of the pair is empty, it was the second
        add.ab  #qpair, found
volley  mov.i   qbomb, @found
found   mov.i   qbomb, }qbase
        sub.ab  #qstride, found
        djn.b   volley, #qthrows
        jmp     start
qbomb   dat     {qreach, {1

        end     quick
