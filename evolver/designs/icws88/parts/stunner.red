{% set pattern = strides(size, 2) %}
; Throw SPL and JMP in pairs, which trap a process and make it multiply. Then go on to the clear.
{{ tune("stride", size * 0.19, pattern.low, pattern.high, pattern.by) }}
{{ tune("phase", 1, -10, 10) }}
{{ tune("throws", size * 0.1988, size // 30, size // 3) }}

body
entry   add     #stride+1, throw        ; 1 more, to undo the decrement below
throw   mov     back, stride+phase
        mov     stun, <throw
        djn     entry, #throws
{% include "clear.red" %}

back    jmp     -1
