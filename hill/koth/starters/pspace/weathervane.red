;redcode
;name Weathervane
;author Corehill
;strategy Switcher: plays a stone or a clear, and changes to the other after every round that it loses.
;assert CORESIZE % 4 == 0 && PSPACESIZE >= 2
;show source

stride  equ     4*761           ; four times a prime covers every fourth cell
memory  equ     1               ; the P-space cell that holds our plan: 0 for the stone, 1 for the clear

start   ldp.ab  #0, result              ; P-space cell 0 is the last round's result, and 0 means a loss
        ldp.ab  #memory, plan
result  jmn.b   plan, #0
        add.ab  #1, plan
        mod.ab  #2, plan
        stp.b   plan, #memory
plan    jmn.b   clear, #0

throw   mov     start-2, plan+stride    ; the empty cell behind us is a DAT
        add.ab  #stride, throw
        jmp     throw

gate    dat     0, bomb+1
clear   spl     #0, #0
wipe    mov     bomb, >gate
        djn.f   wipe, >gate             ; bomb one cell and damage the next
bomb    dat     0, bomb-gate+1          ; landing on the gate, it sends the next lap past our code

        end     start
