{% set pattern = strides(size, 2) %}
; A stone that hits one cell and decrements another with each throw. In the end it clears the core.
{{ tune("stride", size * 0.19, pattern.low, pattern.high, pattern.by) }}
{{ tune("source", -1, -8, 8) }}
{{ tune("target", 1, -8, 8) }}
{{ tune("throws", size * 0.2138, size // 30, size // 2) }}
{{ tune("gate", 8, 3, 30) }}
{{ tune("lead", 5, 1, 20) }}

body
entry   spl     0, <entry-gate
throw   mov     <source-stride, target+stride
        add     steps, throw
        djn     throw, #throws
        mov     steps, <entry-lead
steps   dat     <-stride, <stride
