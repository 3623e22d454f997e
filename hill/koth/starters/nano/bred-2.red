;redcode-nano
;name Bred nano 2-102685
;author Corehill evolver
;strategy Evolved from random code by the islands method, seed 2.
;strategy Crowned in generation 2527 with 163.7 points.
;show source
;assert CORESIZE == 80
start   spl.ba #-16,    {36
        mov.i  >17,     {-1
        mov.i  {-2,     {-3
        mov.i  >10,     {33
        djn.f  $-2,     {40
        end start
