; Feed a spiral of imps for ever. All the processes add once before the first one leaps.
pump    spl     #{{ ring.step }}, #0
        add.a   pump, leap
leap    jmp     imp-{{ processes }}*{{ ring.step }}
imp     mov.i   #1, {{ ring.step }}
