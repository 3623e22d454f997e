;redcode
;name Fog Bank
;author Corehill
;strategy Scanner: never stops to attack. A carpet of SPL grows over the latest find while
;strategy the scan goes on. After a lap it wipes the core.
;assert CORESIZE % 10 == 0 && CORESIZE >= 800
;show source

stride  equ     10*449                  ; ten times a prime covers every tenth pair
gate    equ     (lay-3)                 ; the carpet's pointer, in an empty cell behind us

lay     mov     stun, >gate
        add.f   stun, start
start   seq.i   stride+5, stride        ; this pair reaches our own code only at the end of the lap
        mov.b   start, @lay             ; a find: move the carpet to just before it
        djn     lay, #CORESIZE/10-1
stun    spl     #stride, #stride        ; the bomb, the scan's step, and the clear's engine
wipe    mov     bomb, >gate
        djn.f   wipe, >gate             ; bomb one cell and damage the next
bomb    dat     <1, #bomb-gate+2        ; landing on the gate, it sends the next lap past our code

        end     start
