;redcode-nano
;name Dust Bunny
;author Corehill
;strategy Imp: drops one bomb on the far side of the core, then rolls away.
;assert CORESIZE == 80
;show source

start   mov     start-1, start+40       ; the empty cell behind us is a DAT
imp     mov     imp, imp+1              ; copy this line one cell on, then step onto the copy

        end     start
