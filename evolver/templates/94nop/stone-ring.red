;redcode-94nop
;name Stone with a ring
;author Corehill
;strategy A stone that throws two bombs a loop, and a spiral of eight imps.
;assert CORESIZE == 8000

spot1   equ     3113    ; tune
away1   equ     5165    ; tune
away2   equ     2848    ; tune
stride  equ     644     ; tune
hop     equ     7647    ; tune
trail   equ     5431    ; tune
junk    equ     1105    ; tune

start
line1   for     6                       ; move the stone away from this large target
        mov.i   stone+line1-1, stone+away1+line1-1
        rof
        spl     stone+away1
        mov.i   imp, imp+away2
        spl     1
        spl     1
        spl     1
        spl     turn                    ; each process becomes a pair: one leaps, and one moves the target on
leap    jmp     imp+away2
turn    add.a   #2667, leap
        dat     0, 0
imp     mov.i   #junk, 2667

stone   spl     #0, {spot1
throw   mov.i   bomb, @aim
hit     add.ab  #stride, aim            ; bombed in the end, which stops the stone before it does worse
aim     mov.i   bomb, *hit-stride*1142
        djn.f   throw, <trail
bomb    dat     #hop, >1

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
qthrows equ     6       ; tune 2..14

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
