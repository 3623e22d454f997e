;redcode
;name Heron
;author Corehill
;strategy Scanner: stands still and compares pairs of cells. At its first find it lays a carpet
;strategy of SPL there to slow the enemy, and wipes the core from that place on.
;assert CORESIZE % 10 == 0 && CORESIZE >= 800
;show source

stride  equ     10*577                  ; ten times a prime covers every tenth pair
gap     equ     5

gate    dat     stride+gap, stride      ; the two cells that we look at; later the clear's pointer
look    add.f   stun, gate
start   sne.i   *gate, @gate            ; two empty cells are equal
        jmp     look
lay     mov     stun, >gate
        djn     lay, #MAXLENGTH
stun    spl     #stride, #stride        ; the bomb, the scan's step, and the clear's engine
wipe    mov     bomb, >gate
        djn.f   wipe, >gate             ; bomb one cell and damage the next
bomb    dat     <1, #bomb-gate+2        ; landing on the gate, it sends the next lap past our code

        end     start
