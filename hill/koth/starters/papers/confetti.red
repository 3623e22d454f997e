;redcode
;name Confetti
;author Corehill
;strategy Paper: each copy makes two more, and drops bombs as it goes.
;assert CORESIZE >= 800 && MAXPROCESSES >= 64
;show source

ahead   equ     CORESIZE*228/800
behind  equ     CORESIZE*389/800
target  equ     CORESIZE*659/800

start   spl     1
        mov.i   -1, #0                  ; the first process to pass turns this line into a SPL for the second
        spl     1                       ; six processes, one for each line below
sheet   spl     @0, ahead               ; send all six to the new place
        mov     }sheet, >sheet          ; each copies one line there, just in time
        mov     bomb, >target
        mov     {sheet, <last           ; a second copy, made backwards
last    jmp     @0, behind              ; and move into it
bomb    dat     #0, #0

        end     start
