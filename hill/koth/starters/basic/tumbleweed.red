;redcode
;name Tumbleweed
;author Corehill
;strategy Imp: two of them, half a core apart. Hard to hit, and almost unable to win.
;assert CORESIZE >= 800
;show source

far     equ     CORESIZE/2

start   mov     imp, imp+far            ; put a second imp on the other side of the core
        spl     imp+far                 ; and give it a process of its own
imp     mov     imp, imp+1              ; copy this line one cell on, then step onto the copy

        end     start
