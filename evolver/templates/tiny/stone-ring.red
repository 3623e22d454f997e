;redcode-tiny
;name Stone with a ring
;author Corehill
;strategy A stone that throws two bombs a loop, and a spiral of eight imps.
;assert CORESIZE == 800

spot1   equ     744     ; tune
away2   equ     288     ; tune
stride  equ     223     ; tune
hop     equ     455     ; tune
trail   equ     526     ; tune
junk    equ     352     ; tune

start   spl     stone
        mov.i   imp, imp+away2
        spl     1
        spl     1
        spl     1
        spl     turn                    ; each process becomes a pair: one leaps, and one moves the target on
leap    jmp     imp+away2
turn    add.a   #267, leap
        dat     0, 0
imp     mov.i   #junk, 267

stone   spl     #0, }spot1
throw   mov.i   bomb, @aim
hit     add.ab  #stride, aim            ; bombed in the end, which stops the stone before it does worse
aim     mov.i   bomb, *hit-stride*150
        djn.f   throw, {trail
bomb    dat     #hop, >1

        end     start
