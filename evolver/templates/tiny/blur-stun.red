;redcode-tiny
;name Carpet scanner with a stunning clear
;author Corehill
;strategy Lays SPL over each find while it scans on, then wipes the core with SPL, and later with DAT.
;assert CORESIZE == 800

first   equ     350     ; tune 10..790 by 10
gap     equ     4       ; tune -15..15
stride  equ     390     ; tune 10..790 by 10
loops   equ     75      ; tune 50..200
lead    equ     1       ; tune 1..12
margin  equ     11      ; tune 1..12
fuse    equ     -13     ; tune -600..-12
fuse2   equ     -28     ; tune -600..-12

gate    equ     (top-lead)

top     mov.i   stun, >gate             ; the carpet grows by a cell each loop, wherever the last find was
        add.f   steps, start
start   seq.i   first+gap, first
        mov.b   start, @top
        djn.b   top, #loops
steps   spl     #stride, #stride
        jmp     wipe
last    dat     #fuse2, #choice-gate+margin
stun    spl     #fuse, #choice-gate+margin
wipe    mov.i   @choice, >gate
        mov.i   @choice, >gate
choice  djn.b   wipe, {stun             ; this trail comes round the core and turns "choice" from stun to last

        end     start
