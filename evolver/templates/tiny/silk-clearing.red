;redcode-tiny
;name Clearing silk
;author Corehill
;strategy Paper: each copy breeds twice, then stays behind and wipes the core.
;assert CORESIZE == 800

spot1   equ     600     ; tune
spot2   equ     232     ; tune
spot3   equ     404     ; tune
away    equ     712     ; tune
step1   equ     332     ; tune
step2   equ     162     ; tune
wipe1   equ     532     ; tune
wipe2   equ     470     ; tune
trail   equ     789     ; tune
bite    equ     267     ; tune

start   spl     1, >spot1               ; eight processes in step, one for each line
        spl     1, >spot2
        spl     1, >spot3
        mov.i   <twin, {twin            ; a second copy, far from the first
twin    spl     silk+away+8, silk+8

silk    spl     @0, >step1
        mov.i   }silk, >silk
second  spl     @0, <step2
        mov.i   }second, >second
clear   mov.i   #wipe1, {1
        mov.i   wipe2, }wipe2
        djn.f   clear, >trail
        dat     <bite, >2*bite

        end     start
