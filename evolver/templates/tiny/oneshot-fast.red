;redcode-tiny
;name Fast one-shot
;author Corehill
;strategy Scans four cells in five turns, then wipes the core from its find with SPL, and later with DAT.
;assert CORESIZE == 800

first   equ     347     ; tune
gap     equ     9       ; tune 2..15
stride  equ     345     ; tune -400..400
margin  equ     3       ; tune 1..12
fuse    equ     -270    ; tune -600..-12
fuse2   equ     -30     ; tune -600..-12
trail   equ     423     ; tune

gate    dat     first+gap, first
        for     3
        dat     0, 0
        rof
steps   dat     stride, stride
look    add.f   steps, gate
start   sne.i   *gate, @gate
        add.f   steps, gate             ; skipped on a find, so that the next line sees it too
        sne.i   *gate, @gate
        djn.f   look, {trail
        jmp     stun
last    dat     #fuse2, #choice-gate+margin
stun    spl     #fuse, #choice-gate+margin
wipe    mov.i   @choice, >gate
        mov.i   @choice, >gate
choice  djn.b   wipe, {stun             ; this trail comes round the core and turns "choice" from stun to last

        end     start
