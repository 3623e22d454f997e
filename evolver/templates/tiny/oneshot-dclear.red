;redcode-tiny
;name One-shot with a d-clear
;author Corehill
;strategy Scans until it sees anything, lays a carpet of SPL there, then runs a d-clear.
;assert CORESIZE == 800

first   equ     571     ; tune
gap     equ     14      ; tune 2..15
stride  equ     -111    ; tune -400..400
margin  equ     6       ; tune 1..12
carpet  equ     21      ; tune 4..200
bite    equ     8       ; tune
trail   equ     46      ; tune

gate    dat     first+gap, first
        for     3
        dat     0, 0
        rof
look    add.f   stun, gate
start   sne.i   *gate, @gate
        djn.f   look, {trail
lay     mov.i   stun, >gate
        mov.i   stun, >gate
        djn.b   lay, #carpet
stun    spl     #stride, #stride
wipe    mov.i   bomb, >gate
        djn.f   wipe, >gate
bomb    dat     >bite, #bomb-gate+margin

        end     start
