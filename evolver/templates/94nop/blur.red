;redcode-94nop
;name Carpet scanner
;author Corehill
;strategy Lays SPL over each find while it scans on, then runs a d-clear.
;assert CORESIZE == 8000

away    equ     3143    ; tune
first   equ     4330    ; tune 10..7990 by 10
gap     equ     10      ; tune -30..30
stride  equ     6210    ; tune 10..7990 by 10
loops   equ     795     ; tune 50..2000
lead    equ     1       ; tune 1..12
margin  equ     8       ; tune 1..12
bite    equ     2669    ; tune

gate    equ     (top-lead)

start
line    for     9                       ; move away, and leave this copy as a decoy
        mov.i   top+line-1, top+away+line-1
        rof
        mov.ab  #CORESIZE/2, gate+away
        jmp     look+away

top     mov.i   stun, >gate             ; the carpet grows by a cell each loop, wherever the last find was
        add.f   stun, look
look    seq.i   first+gap, first
        mov.b   look, @top
        djn.b   top, #loops
stun    spl     #stride, #stride
wipe    mov.i   bomb, >gate
        djn.f   wipe, >gate
bomb    dat     >bite, #bomb-gate+margin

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
qstride equ     5       ; tune 3..14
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
