;redcode-nano
;name Bred nano 3-12513
;author Corehill evolver
;strategy Evolved from random code by the islands method, seed 3.
;strategy Crowned in generation 511 with 161.2 points.
;show source
;assert CORESIZE == 80
start   spl.i  #9,      }0
        mov.i  >40,     }-1
        mov.i  >30,     }-2
        mov.i  #7,      >-14
        djn.f  $-3,     <-9
        end start
