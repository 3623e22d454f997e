;redcode-nano
;name Bred nano 102-49906
;author Corehill evolver
;strategy Evolved from random code by the islands method, seed 102.
;strategy Crowned in generation 325 with 161.2 points.
;strategy The best of the family swarming-clear-with-imps.
;show source
;assert CORESIZE == 80
start   spl.a  #35,     >11
        spl.b  #-34,    }0
        mov.i  }19,     }-1
        mov.i  <2,      }-1
        mov.i  #39,     }-1
        end start
