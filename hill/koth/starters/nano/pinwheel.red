;redcode-nano
;name Pinwheel
;author Corehill
;strategy Imp ring: three processes, a third of the core apart, each writing the next one's cell.
;assert CORESIZE == 80
;show source

third   equ     27                      ; three of these come to one cell more than a lap

start   spl     late
        spl     imp+third               ; the second point
imp     mov     imp, imp+third          ; the first point
late    jmp     imp+2*third             ; the third point

        end     start
