;redcode
;name Lamplighter
;author Corehill
;strategy Scanner: looks at every fourth cell, and traps what it finds in a loop of SPL and JMP.
;strategy Then it wipes the core.
;assert CORESIZE % 4 == 0 && CORESIZE >= 8000
;show source

stride  equ     4*761                   ; four times a prime covers every fourth cell

start   add     #stride, eye
eye     jmz     start, eye              ; move on while the B field there is 0
        slt     #broom-eye+1, eye       ; skip the next line unless we are looking at ourselves
        jmp     mirror
        mov     snare, @eye
        mov     stun, <eye
        add     #1, eye                 ; back onto our pattern
        jmp     start
mirror  djn     start, #4               ; we show in three places, so the fourth sighting is after a full lap
stun    spl     0, <start-5
wipe    mov     bomb, <broom
snare   jmp     -1                      ; closes both the trap and our own clear
bomb    dat     #0, #start-broom
broom   dat     #0, #start-broom        ; each lap ends with a bomb here, which resets the pointer

        end     start
