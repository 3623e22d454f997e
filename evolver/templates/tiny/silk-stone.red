;redcode-tiny
;name Stone-laying silk
;author Corehill
;strategy Paper: each copy breeds, then turns into a small stone.
;assert CORESIZE == 800

spot1   equ     532     ; tune
spot2   equ     92      ; tune
away    equ     734     ; tune
step1   equ     521     ; tune
stride1 equ     756     ; tune
stride2 equ     131     ; tune
from    equ     297     ; tune
to      equ     148     ; tune
trail   equ     372     ; tune

start   spl     1, <spot1               ; six processes in step, one for each line
        mov.i   -1, #0
        spl     1, >spot2
        mov.i   <twin, {twin            ; a second copy, far from the first
twin    spl     silk+away+6, silk+6

silk    spl     @0, <step1
        mov.i   }silk, >silk
stone   spl     #stride1, <stride2
throw   mov.i   >from, }to
        add.f   stone, throw
        djn.f   throw, {trail

        end     start
