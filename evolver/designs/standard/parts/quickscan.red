{% set wanted = [16, (room - 15) // 2, size // (3 * rules.max_length)] | min %}
{{ require(wanted >= 4) -}}
{% set factors, planned = plan_quickscan(rules, wanted) %}
{{ require(planned) -}}
; Quickscan. A probe that sees something nudges one factor, and the decoder multiplies "found" up to its address.
{{ tune("qreach", rules.max_length * 0.25, 5, rules.max_length) }}
{{ tune("qstride", 7, 2, 14) }}
{{ tune("qthrows", 14, 2, 20) }}
qhop    equ     {{ factors.hop }}

{% for _ in range(room - 14 - 2 * planned | length) %}
        dat     0, 0
{% endfor %}
{% for probe in planned %}
{{ "quick" if loop.first else "     " }}   seq.i   found+{{ probe.offset }}, found+{{ probe.offset }}+qhop
        jmp     by{{ probe.depth }}, {{ probe.nudge }}
{% endfor %}
        jmp     {{ after_quickscan }}

        dat     {{ factors.a_before }}, {{ factors.b_before }}
table   dat     {{ factors.a }}, {{ factors.b }}
        dat     {{ factors.a_after }}, {{ factors.b_after }}
by2     mul.ab  table, found
by1     mul.b   table, found
by0     sne.i   quick-1, @found         ; if the first cell of the probe is empty, it was the second
        add.ab  #qhop, found
volley  mov.i   qbomb, @found
found   mov.i   qbomb, }{{ factors.base }}
        sub.ab  #qstride, found
        djn.b   volley, #qthrows
        jmp     {{ after_quickscan }}
qbomb   dat     {qreach, {1
