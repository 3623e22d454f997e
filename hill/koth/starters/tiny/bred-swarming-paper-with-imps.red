;redcode-tiny
;name Bred tiny 101-4
;author Corehill evolver
;strategy Evolved from templates by the islands method, seed 101.
;strategy Crowned in generation 0 with 188.1 points.
;strategy The best of the family swarming-paper-with-imps.
;show source
;assert CORESIZE == 800
start   spl.b  $1,      $0
        spl.b  $1,      $0
        spl.b  $1,      $0
        mov.i  <1,      {1
        spl.b  $176,    $9
        spl.b  @0,      >221
        mov.i  }-1,     >-1
        spl.b  @0,      >183
        mov.i  }-1,     >-1
        mov.i  $3,      >-160
        mov.i  {-3,     <1
        djn.f  @0,      >-113
        dat.f  <267,    <-266
        end start
