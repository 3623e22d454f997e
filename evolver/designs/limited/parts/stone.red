{% set pattern = strides(size, 5) %}
; A stone that hits one cell and decrements two with each throw. It fits between its own bombs.
{{ tune("stride", size * 0.38, pattern.low, pattern.high, pattern.by) }}
{{ tune("source", size * 0.6, 3, size - 1, 5) }}
{{ tune("target", size * 0.3, 3, size - 1, 5) }}
{{ tune("trail", size * 0.9) }}

body
entry   spl     #-stride, <stride
throw   mov.i   {source, target
        add.f   entry, throw
        djn.f   throw, <trail
