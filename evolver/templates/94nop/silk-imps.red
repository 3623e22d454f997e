;redcode-94nop
;name Silk with imps
;author Corehill
;strategy Paper: copies bomb, and lay their imp lines one ring step apart.
;assert CORESIZE == 8000

spot1   equ     4861    ; tune
spot2   equ     2016    ; tune
spot3   equ     7403    ; tune
away    equ     7272    ; tune
step1   equ     7325    ; tune
step2   equ     4945    ; tune
from    equ     4424    ; tune
to      equ     1680    ; tune
junk    equ     1752    ; tune

start   spl     1, >spot1               ; eight processes in step, one for each line
        spl     1, >spot2
        spl     1, >spot3
        mov.i   <twin, {twin            ; a second copy, far from the first
twin    spl     silk+away+8, silk+8

silk    spl     @0, >step1
        mov.i   }silk, >silk
second  spl     @0, >step2
        mov.i   }second, >second
third   spl     @0, >2667
        mov.i   }third, >third
        mov.i   {from, >to
        mov.i   #junk, 2667

        for     20
        dat     0, 0
        rof

; Quickscan. A pair of cells that differ jumps into the decoder, which multiplies "found" up to their address.
; The B operand of each jump first nudges one factor, so that a few lines decode every pair.
qbase   equ     1703
qfirst  equ     7838
qsecond equ     6484
qpair   equ     5924
qreach  equ     40      ; tune 10..90 from each bomb to its partner
qstride equ     7       ; tune 3..14
qthrows equ     6       ; tune 2..14

quick   seq.i   found+qbase, found+qpair+qbase
        jmp     which
        seq.i   found+qbase*qfirst, found+qpair+qbase*qfirst
        jmp     by1
        seq.i   found+qbase*(qfirst-1), found+qpair+qbase*(qfirst-1)
        jmp     by1, <table
        seq.i   found+qbase*(qfirst+1), found+qpair+qbase*(qfirst+1)
        jmp     by1, >table
        seq.i   found+(qbase-1)*qfirst, found+qpair+(qbase-1)*qfirst
        jmp     by1, <found
        seq.i   found+(qbase+1)*qfirst, found+qpair+(qbase+1)*qfirst
        jmp     by1, >found
        seq.i   found+qbase*qfirst%CORESIZE*qsecond, found+qpair+qbase*qfirst%CORESIZE*qsecond
        jmp     by2
        seq.i   found+qbase*(qfirst-1)%CORESIZE*qsecond, found+qpair+qbase*(qfirst-1)%CORESIZE*qsecond
        jmp     by2, <table
        seq.i   found+qbase*(qfirst+1)%CORESIZE*qsecond, found+qpair+qbase*(qfirst+1)%CORESIZE*qsecond
        jmp     by2, >table
        seq.i   found+qbase*qfirst%CORESIZE*(qsecond-1), found+qpair+qbase*qfirst%CORESIZE*(qsecond-1)
        jmp     by2, {table
        seq.i   found+qbase*qfirst%CORESIZE*(qsecond+1), found+qpair+qbase*qfirst%CORESIZE*(qsecond+1)
        jmp     by2, }table
        seq.i   found+(qbase-1)*qfirst%CORESIZE*qsecond, found+qpair+(qbase-1)*qfirst%CORESIZE*qsecond
        jmp     by2, <found
        seq.i   found+(qbase+1)*qfirst%CORESIZE*qsecond, found+qpair+(qbase+1)*qfirst%CORESIZE*qsecond
        jmp     by2, >found
        jmp     start

table   dat     qsecond, qfirst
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
