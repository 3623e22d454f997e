;redcode-nano
;name Bred nano 101-96485
;author Corehill evolver
;strategy Evolved from random code by the islands method, seed 101.
;strategy Crowned in generation 654 with 160.5 points.
;strategy The best of the family clear.
;show source
;assert CORESIZE == 80
start   spl.b  #14,     }0
        mov.i  >-34,    }-1
        mov.i  #7,      }-1
        mov.i  >29,     }-2
        djn.i  $-1,     }-3
        end start
