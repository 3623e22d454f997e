{% set pattern = strides(size, 1) %}
; A scanner that stuns with JMP, because SPL cannot slow a warrior that has all its processes already.
{{ tune("pace", size * 0.38, pattern.low, pattern.high, pattern.by) }}
{{ tune("first", size * 0.38) }}
{{ tune("finds", size * 0.02, 4, size // 4) }}

aim     jmp     #0, first               ; both the pointer and the bomb
hunt    add.ab  #pace, aim
        jmz.f   hunt, @aim
        slt.b   aim, #bomb-aim+1      ; leave our own code alone
        mov.i   aim, @aim
        djn.b   hunt, #finds
{% include "clear.red" %}
