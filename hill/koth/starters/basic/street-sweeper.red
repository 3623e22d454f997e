;redcode
;name Street Sweeper
;author Corehill
;strategy Clear: wipes the core backwards, cell by cell, again and again.
;assert CORESIZE >= 800
;show source

start   spl     0, <start-5             ; keeps making processes, so one lost to a bomb is not the end
wipe    mov     bomb, <broom
        jmp     wipe, <start-5          ; the decrement trips imps that come up from behind
bomb    dat     #0, #start-broom
broom   dat     #0, #start-broom        ; each lap ends with a bomb here, which resets the pointer

        end     start
