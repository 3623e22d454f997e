;redcode-nano
;name Bred nano 2-19538
;author Corehill evolver
;strategy Evolved from random code by the islands method, seed 2.
;strategy Crowned in generation 612 with 160.2 points.
;show source
;assert CORESIZE == 80
start   spl.ab #-16,    {31
        mov.i  >-3,     {0
        mov.i  >10,     {-2
        mov.i  {-3,     {28
        djn.f  $-2,     <36
        end start
