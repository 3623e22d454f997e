{% set pattern = strides(size, 5) %}
{{ require(pattern.period * 5 == size) -}}
; A vampire. Its pit holds each process that it catches, and takes every place that falls free.
; Its fangs fall on every fifth cell, so its code stands in blocks of four.
{{ tune("pace", size * 0.38, pattern.low, pattern.high, pattern.by) }}
{{ tune("throws", size * 0.2, size // 30, size) }}
first   equ     (pace+1)

pit     spl     #0, #0
        jmp     pit
steps   dat     -pace, pace
aim     jmp     pit-first, first
        dat     0, 0
hunt    mov.i   aim, @aim
        add.f   steps, aim
        djn.b   hunt, #throws
        jmp     clear
        dat     0, 0
{% include "clear.red" %}
