;redcode-94nop
;name One-shot with a d-clear
;author Corehill
;strategy Scans until it sees anything, lays a carpet of SPL there, then runs a d-clear.
;assert CORESIZE == 8000

first   equ     1021    ; tune
gap     equ     27      ; tune 2..30
stride  equ     575     ; tune -4000..4000
margin  equ     3       ; tune 1..12
carpet  equ     30      ; tune 4..200
bite    equ     1929    ; tune
trail   equ     2171    ; tune

gate    dat     first+gap, first
        for     5
        dat     0, 0
        rof
look    add.f   stun, gate
start   sne.i   *gate, @gate
        djn.f   look, <trail
lay     mov.i   stun, >gate
        mov.i   stun, >gate
        djn.b   lay, #carpet
stun    spl     #stride, #stride
wipe    mov.i   bomb, >gate
        djn.f   wipe, >gate
bomb    dat     >bite, #bomb-gate+margin

        end     start
