;redcode-nano
;name Squeegee
;author Corehill
;strategy Clear: bombs every second cell, and damages the cells between.
;assert CORESIZE == 80
;show source

first   equ     9

gate    dat     0, first
start   spl     #0, #0                  ; keeps making processes, so one lost to a bomb is not the end
wipe    mov     bomb, >gate
        djn.f   wipe, >gate
bomb    dat     0, bomb-gate+1          ; landing on the gate, it sends the next lap past our code

        end     start
