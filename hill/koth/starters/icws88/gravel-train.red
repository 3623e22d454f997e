;redcode
;name Gravel Train
;author Corehill
;strategy Stone with an imp ring: the stone wins the rounds, and the ring turns losses into ties.
;assert CORESIZE % 3 == 2 && CORESIZE % 4 == 0 && CORESIZE >= 8000
;show source

stride  equ     4*757           ; four times a prime covers every fourth cell
third   equ     (CORESIZE+1)/3  ; three of these come to one cell more than a lap
away    equ     2272

stone   spl     0                       ; hit by the last bomb of a lap, and no longer needed by then
throw   mov     stone-4, stone+stride   ; the empty cell behind us is a DAT
        add     #stride, throw
        jmp     throw

start   mov     stone, stone+away       ; move the stone away, so that one find does not cost us both parts
        mov     stone+1, stone+away+1
        mov     stone+2, stone+away+2
        mov     stone+3, stone+away+3
        spl     stone+away
        spl     1
        spl     1
        spl     1                       ; eight processes
        spl     turn                    ; each becomes a pair: one leaps, and one moves the target on
leap    jmp     @0, imp
turn    add     #third, leap
        dat     #0, #0                  ; the helpers end here
imp     mov     imp, imp+third          ; each process writes the cell that the next one runs

        end     start
