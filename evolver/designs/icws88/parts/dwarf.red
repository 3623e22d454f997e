{% set pattern = strides(size, 2) %}
; A dwarf that keeps splitting, so that it outlives a hit. Its bombs also break imps.
{{ tune("stride", size * 0.19, pattern.low, pattern.high, pattern.by) }}
{{ tune("hit", 2, -3, 6) }}
{{ tune("gate", 11, 3, 30) }}
{{ tune("trail", size * 0.9375) }}
{{ tune("nick", 14, -20, 20) }}

body
entry   spl     0, <entry-gate
throw   mov     bomb, hit-stride*{{ (pattern.period * 0.3753) | int }}%CORESIZE
        add     #stride, throw
        djn     throw, <trail
bomb    dat     <{{ ring.step }}, <nick
