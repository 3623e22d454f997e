{% set pattern = strides(size, 1) %}
; Compare two cells, and lay SPL over both if they differ. Once that hits the cell before us, go on to the clear.
{{ tune("stride", size * 0.9464, pattern.low, pattern.high, pattern.by) }}
{{ tune("gap", 12, 2, 30) }}
{{ tune("overlap", 6, 0, 12) }}
{{ tune("trail", size * 0.5086) }}
width   equ     (gap+overlap)
first   equ     (-1-stride*{{ (size * 0.2782) | int }}%CORESIZE) ; so that the scan comes to that cell in the end

body
entry   add     steps, look
look    cmp     first-gap, first
        slt     #steps-look+width, look ; leave our own code alone
        djn     entry, <trail
        mov     #width, count
lay     mov     stun, <look
count   djn     lay, #0
        add     #width, look
        jmz     entry, entry-1
{% include "clear.red" %}

steps   dat     #stride, #stride
