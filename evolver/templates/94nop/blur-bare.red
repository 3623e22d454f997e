;redcode-94nop
;name Bare carpet scanner
;author Corehill
;strategy Lays SPL over each find while it scans on, then runs a d-clear.
;assert CORESIZE == 8000

gap     equ     12      ; tune -30..30
stride  equ     1970    ; tune 10..7990 by 10
phase   equ     4       ; tune -9..9
first   equ     (stride+phase)  ; so that the scan comes to our own code last
loops   equ     794     ; tune 50..2000
lead    equ     2       ; tune 1..12
margin  equ     7       ; tune 1..12
bite    equ     2667    ; tune

gate    equ     (top-lead)

top     mov.i   stun, >gate             ; the carpet grows by a cell each loop, wherever the last find was
        add.f   stun, look
start
look    seq.i   first+gap, first
        mov.b   look, @top
        djn.b   top, #loops
stun    spl     #stride, #stride
wipe    mov.i   bomb, >gate
        djn.f   wipe, >gate
bomb    dat     <bite, #bomb-gate+margin

        end     start
