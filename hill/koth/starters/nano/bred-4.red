;redcode-nano
;name Bred nano 4-127646
;author Corehill evolver
;strategy Evolved from random code by the islands method, seed 4.
;strategy Crowned in generation 3358 with 166.5 points.
;show source
;assert CORESIZE == 80
start   spl.ba #-4,     >14
        mov.i  {-30,    >13
        mov.i  >-17,    {-31
        mov.i  {-1,     {-3
        djn.x  $-2,     <31
        end start
