;redcode-94nop
;name Fast one-shot
;author Corehill
;strategy Scans four cells in five turns, then wipes the core from its find with SPL, and later with DAT.
;assert CORESIZE == 8000

first   equ     3584    ; tune
gap     equ     19      ; tune 2..30
stride  equ     2938    ; tune -4000..4000
margin  equ     3       ; tune 1..12
fuse    equ     -4025   ; tune -6000..-12
fuse2   equ     -1413   ; tune -6000..-12
trail   equ     6295    ; tune

gate    dat     first+gap, first
        for     3
        dat     0, 0
        rof
steps   dat     stride, stride
look    add.f   steps, gate
start   sne.i   *gate, @gate
        add.f   steps, gate             ; skipped on a find, so that the next line sees it too
        sne.i   *gate, @gate
        djn.f   look, <trail
        jmp     stun
last    dat     >fuse2, #choice-gate+margin
stun    spl     #fuse, #choice-gate+margin
wipe    mov.i   @choice, >gate
        mov.i   @choice, >gate
choice  djn.b   wipe, {stun             ; this trail comes round the core and turns "choice" from stun to last

        end     start
