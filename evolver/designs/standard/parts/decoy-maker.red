{% set lines = [room - 1, 6] | min %}
{{ require(lines >= 2) -}}
; Mark two cells a turn, behind us, for other scanners to find first.
{{ tune("behind", size * 0.1, 6 * 12 + 30, size // 2) }}
{{ tune("spread", 3, 1, 6) }}

mark
{% for line in range(lines) %}
        nop.f   <spread*{{ 2 * line }}-behind, {spread*{{ 2 * line + 1 }}-behind
{% endfor %}
        jmp     scan
