{% set pattern = strides(size, 2) %}
; A vampire. Its fangs send processes to the pit, where they multiply and clear the core for us.
{{ tune("stride", size * 0.19, pattern.low, pattern.high, pattern.by) }}
{{ tune("hit", 3, -3, 8) }}
{{ tune("gate", 16, 3, 30) }}
{{ tune("lead", 1, 1, 20) }}
{{ tune("trail", size * 0.342) }}
first   equ     (entry+hit-stride*{{ (pattern.period * 0.977) | int }}%CORESIZE) ; the last fang sends us to the pit too

body
entry   spl     0, <entry-gate
bite    mov     fang, @fang
        add     steps, fang
        djn     bite, <trail
steps   dat     <-stride, <stride
fang    jmp     pit-first, first
pit     mov     steps, <entry-lead
        spl     pit
        jmp     pit
