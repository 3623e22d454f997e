;redcode-tiny
;name Stunning one-shot
;author Corehill
;strategy Scans until it sees anything, then wipes the core from there with SPL, and later with DAT.
;assert CORESIZE == 800

first   equ     327     ; tune
gap     equ     13      ; tune 2..15
stride  equ     -382    ; tune -400..400
margin  equ     1       ; tune 1..12
fuse    equ     -55     ; tune -600..-12
fuse2   equ     -108    ; tune -600..-12
trail   equ     344     ; tune

gate    dat     first+gap, first
        for     2
        dat     0, 0
        rof
last    dat     #fuse2, #leave-gate+margin
stun    spl     #fuse, #leave-gate+margin
wipe    mov.i   @choice, >gate
        mov.i   @choice, >gate
choice  djn.b   wipe, {stun             ; this trail comes round the core and turns "choice" from stun to last

        dat     0, 0
look    add.f   steps, gate
start   sne.i   *gate, @gate
        djn.f   look, <trail
leave   jmp     stun
steps   dat     stride, stride

        end     start
