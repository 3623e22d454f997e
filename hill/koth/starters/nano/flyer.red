;redcode-nano
;name Flyer
;author Corehill
;strategy Paper: three processes copy three lines, and every copy does the same.
;assert CORESIZE == 80
;show source

ahead   equ     21
trail   equ     54

start   spl     2
        spl     1                       ; three processes, one for each line below
sheet   spl     @0, ahead               ; send all three to the new place
        mov     }sheet, >sheet          ; each copies one line there, just in time
        djn.f   -1, <trail              ; then go on copying, and leave a trail of damage

        end     start
