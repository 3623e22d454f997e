; Wipe the core with DAT. When the wipe comes round to its pointer, the bomb's B field takes it past our code.
{{ tune("margin", 2, 1, 20) }}
clear   spl     #0, #0
wipe    mov.i   bomb, >aim
        jmp     wipe
bomb    dat     <{{ ring.step }}, #bomb-aim+margin
