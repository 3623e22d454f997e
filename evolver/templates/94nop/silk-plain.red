;redcode-94nop
;name Plain silk
;author Corehill
;strategy Paper: three copy steps and a bombing line.
;assert CORESIZE == 8000

spot1   equ     6140    ; tune
spot2   equ     4726    ; tune
away    equ     4083    ; tune
step1   equ     4731    ; tune
step2   equ     2242    ; tune
step3   equ     2676    ; tune
from    equ     5857    ; tune
to      equ     531     ; tune

start   spl     1, <spot1               ; six processes in step, one for each line
        mov.i   -1, #0
        spl     1, >spot2
        mov.i   <twin, {twin            ; a second copy, far from the first
twin    spl     silk+away+6, silk+6

silk    spl     @0, >step1
        mov.i   }silk, >silk
        mov.i   {from, {to
        mov.i   {silk, <back            ; the last copy is made backwards
back    djn.f   @0, >step2
        dat     >step3, >1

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
