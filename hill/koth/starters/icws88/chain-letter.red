;redcode
;name Chain Letter
;author Corehill
;strategy Paper: eight processes copy eight lines at once, start the copy, and do it again.
;assert CORESIZE >= 8000 && MAXPROCESSES >= 64
;show source

first   equ     2213
onward  equ     5261
target  equ     -900

start   spl     1
        spl     1
        spl     1                       ; eight processes, one for each line below
page    mov     #8, page                ; point just past our last line
        mov     <page, <post            ; each process copies one line
post    spl     @post, first            ; and all eight start the copy
        mov     bomb, <post             ; bomb the cells before it
        mov     bomb, <target
        add     #onward, post
        jmz     page, page              ; go again, unless the count shows that this copy is damaged
bomb    dat     <(CORESIZE+1)/3, <2*((CORESIZE+1)/3) ; an imp ring that runs this breaks its other points

        end     start
