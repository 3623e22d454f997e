;redcode
;name Carousel
;author Corehill
;strategy Imp ring: eight processes chase each other through three points of the core.
;strategy It rolls over slow warriors, and a single bomb seldom stops it.
;assert CORESIZE % 3 == 2 && MAXPROCESSES >= 16
;show source

third   equ     (CORESIZE+1)/3  ; three of these come to one cell more than a lap

start   spl     1
        spl     1
        spl     1                       ; eight processes
        spl     turn                    ; each becomes a pair: one leaps, and one moves the target on
leap    jmp     @0, imp
turn    add     #third, leap
        dat     #0, #0                  ; the helpers end here
imp     mov     imp, imp+third          ; each process writes the cell that the next one runs

        end     start
