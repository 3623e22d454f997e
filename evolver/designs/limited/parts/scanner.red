{% set pattern = strides(size, 1) %}
; A scanner that stuns with JMP, because SPL cannot slow a warrior that has all its processes already.
{{ tune("pace", size * 0.38, pattern.low, pattern.high, pattern.by) }}
{{ tune("first", size * 0.38) }}

aim     jmp     #1, first               ; both the pointer and the bomb
hunt    add.ab  #pace, aim
        jmz.f   hunt, @aim
        slt.b   aim, #bomb-aim+1        ; leave our own code alone
        mov.i   aim, @aim
        jmn.b   hunt, aim               ; until the scan comes to its own pointer
{% include "clear.red" %}
