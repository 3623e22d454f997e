;redcode-nano
;name Bred nano 1-95888
;author Corehill evolver
;strategy Evolved from random code by the islands method, seed 1.
;strategy Crowned in generation 2309 with 162.1 points.
;show source
;assert CORESIZE == 80
start   spl.ba #-28,    >-23
        mov.i  >-1,     {-1
        mov.i  {-2,     {33
        mov.i  {32,     {-4
        mov.i  {-5,     {17
        end start
