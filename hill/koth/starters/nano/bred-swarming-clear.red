;redcode-nano
;name Bred nano 101-59549
;author Corehill evolver
;strategy Evolved from random code by the islands method, seed 101.
;strategy Crowned in generation 408 with 151.1 points.
;strategy The best of the family swarming-clear.
;show source
;assert CORESIZE == 80
start   spl.b  #13,     >38
        spl.b  #3,      }2
        mov.i  }22,     }1
        mov.i  #-39,    }-1
        mov.i  >16,     {-39
        end start
