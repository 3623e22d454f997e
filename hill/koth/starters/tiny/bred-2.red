;redcode-tiny
;name Bred tiny 2-150
;author Corehill evolver
;strategy Evolved from templates by the islands method, seed 2.
;strategy Crowned in generation 8 with 190.9 points.
;show source
;assert CORESIZE == 800
        dat.f  $340,    $327
        dat.f  $0,      $0
        dat.f  $0,      $0
        dat.f  #-108,   #16
        spl.b  #-55,    #16
        mov.i  @2,      >-5
        mov.i  @1,      >-6
        djn.b  $-2,     {-3
        dat.f  $0,      $0
        add.f  $4,      $-9
start   sne.i  *-10,    @-10
        djn.f  $-2,     <344
        jmp.b  $-8,     $0
        dat.f  $-382,   $-382
        end start
