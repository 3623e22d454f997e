;redcode-tiny
;name Carpet scanner
;author Corehill
;strategy Lays SPL over each find while it scans on, then runs a d-clear.
;assert CORESIZE == 800

away    equ     574     ; tune
first   equ     750     ; tune 10..790 by 10
gap     equ     -2      ; tune -15..15
stride  equ     310     ; tune 10..790 by 10
loops   equ     72      ; tune 50..200
lead    equ     1       ; tune 1..12
margin  equ     3       ; tune 1..12
bite    equ     6       ; tune

gate    equ     (top-lead)

start
line    for     9                       ; move away, and leave this copy as a decoy
        mov.i   top+line-1, top+away+line-1
        rof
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

        end     start
