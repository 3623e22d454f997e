;redcode-tiny
;name Bred tiny 101-799
;author Corehill evolver
;strategy Evolved from templates by the islands method, seed 101.
;strategy Crowned in generation 29 with 202.7 points.
;strategy The best of the family scanner.
;show source
;assert CORESIZE == 800
        dat.f  {-29,    #16
        spl.b  #-22,    #16
        mov.i  $-1,     >-3
        mov.i  $-2,     >-4
        djn.a  $-2,     {-3
        dat.f  $0,      $0
        dat.f  $0,      $0
        dat.f  $0,      $0
        add.f  $5,      $1
start   sne.i  $41,     $30
        djn.f  $-2,     {-196
        mov.b  $-2,     $-12
        jmp.b  $-11,    $0
        dat.f  $24,     $24
        end start
