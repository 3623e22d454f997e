;redcode-tiny
;name Bombing silk
;author Corehill
;strategy Paper: three copy steps, and a carpet of bombs that also break imps.
;assert CORESIZE == 800

spot1   equ     378     ; tune
spot2   equ     670     ; tune
spot3   equ     734     ; tune
away    equ     52      ; tune
step1   equ     315     ; tune
step2   equ     341     ; tune
step3   equ     553     ; tune
target  equ     421     ; tune
bite    equ     252     ; tune

start   spl     1, >spot1               ; eight processes in step, one for each line
        spl     1, >spot2
        spl     1, >spot3
        mov.i   <twin, {twin            ; a second copy, far from the first
twin    spl     silk+away+8, silk+8

silk    spl     @0, }step1
        mov.i   }silk, >silk
second  spl     @0, <step2
        mov.i   }second, >second
        mov.i   bomb, >target
        mov.i   {second, <back          ; the last copy is made backwards
back    jmp.b   @0, >step3
bomb    dat     <bite, <2*bite

        end     start
