;redcode
;name Night Porter
;author Corehill
;strategy Vampire: scatters jumps that lead into a pit, where the enemy wastes its turns on splitting.
;strategy Then it wipes the core, and the pit last.
;assert CORESIZE >= 800 && MAXPROCESSES >= 64
;show source

stride  equ     7
bites   equ     (CORESIZE-30)/stride    ; one lap, stopping short of our own code

steps   dat     #-stride, #stride       ; a fang that lands further on must jump further back
start   add     steps, fang
        mov     fang, @fang
        djn     start, #bites
wipe    mov     bomb, <broom
        jmp     wipe
bomb    dat     #0, #steps-broom
broom   dat     #0, #steps-broom        ; each lap ends with a bomb here, which resets the pointer
pit     spl     pit
        spl     pit
        jmp     pit
fang    jmp     pit-stride, stride

        end     start
