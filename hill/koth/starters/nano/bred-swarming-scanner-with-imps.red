;redcode-nano
;name Bred nano 101-87440
;author Corehill evolver
;strategy Evolved from random code by the islands method, seed 101.
;strategy Crowned in generation 594 with 149.7 points.
;strategy The best of the family swarming-scanner-with-imps.
;show source
;assert CORESIZE == 80
start   spl.b  #3,      >-16
        spl.b  #11,     >-13
        mov.i  #-29,    }-1
        mov.i  #-31,    }-1
        jmn.x  {-28,    >-3
        end start
