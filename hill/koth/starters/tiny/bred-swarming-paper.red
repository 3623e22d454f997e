;redcode-tiny
;name Bred tiny 101-73
;author Corehill evolver
;strategy Evolved from templates by the islands method, seed 101.
;strategy Crowned in generation 2 with 143.4 points.
;strategy The best of the family swarming-paper.
;show source
;assert CORESIZE == 800
start   spl.b  $1,      $0
        spl.b  $1,      $0
        mov.i  $-1,     #0
        mov.i  <1,      {1
        spl.b  $-307,   $13
        spl.b  @0,      >344
        mov.i  }-1,     >-1
        mov.i  }291,    {-117
        mov.i  {-3,     <1
        djn.f  @0,      >-147
        spl.b  #0,      #0
        spl.b  #0,      #0
        mov.i  $4,      @2
        add.ab #-156,   $1
        mov.i  $2,      *183
        djn.f  $-3,     >71
        dat.f  >-222,   >1
        end start
