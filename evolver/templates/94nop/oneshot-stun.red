;redcode-94nop
;name Stunning one-shot
;author Corehill
;strategy Scans until it sees anything, then wipes the core from there with SPL, and later with DAT.
;assert CORESIZE == 8000

first   equ     2701    ; tune
gap     equ     30      ; tune 2..30
stride  equ     183     ; tune -4000..4000
margin  equ     3       ; tune 1..12
fuse    equ     -2685   ; tune -6000..-12
fuse2   equ     -1015   ; tune -6000..-12
trail   equ     1039    ; tune

gate    dat     first+gap, first
        for     2
        dat     0, 0
        rof
last    dat     #fuse2, #leave-gate+margin
stun    spl     #fuse, #leave-gate+margin
wipe    mov.i   @choice, >gate
        mov.i   @choice, >gate
choice  djn.b   wipe, {stun             ; this trail comes round the core and turns "choice" from stun to last

        for     3
        dat     0, 0
        rof
look    add.f   steps, gate
start   sne.i   *gate, @gate
        djn.f   look, {trail
leave   jmp     stun
steps   dat     stride, stride

        end     start
