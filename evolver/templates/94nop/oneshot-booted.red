;redcode-94nop
;name Booted one-shot
;author Corehill
;strategy Scans until it sees anything, then wipes the core from there with SPL, and later with DAT.
;assert CORESIZE == 8000

lead    equ     3       ; tune 1..10
away    equ     4592    ; tune
first   equ     2594    ; tune
gap     equ     6       ; tune 2..30
stride  equ     2936    ; tune -4000..4000
margin  equ     3       ; tune 1..12
fuse    equ     -2432   ; tune -6000..-12
fuse2   equ     -30     ; tune -6000..-12
trail   equ     6796    ; tune

gate    equ     (last-lead)

start   mov.i   pair, gate+away
line    for     10                      ; move away, and leave this copy as a decoy
        mov.i   last+line-1, last+away+line-1
        rof
        jmp     peek+away
pair    dat     first+gap, first

last    dat     #fuse2, #steps-gate+margin
stun    spl     #fuse, #steps-gate+margin
wipe    mov.i   @choice, >gate
        mov.i   @choice, >gate
choice  djn.b   wipe, {stun             ; this trail comes round the core and turns "choice" from stun to last
look    add.f   steps, gate
peek    sne.i   *gate, @gate
        djn.f   look, <trail
        jmp     stun
steps   dat     stride, stride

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
qreach  equ     26      ; tune 10..90 from each bomb to its partner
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
