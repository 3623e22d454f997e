; Launch a spiral of imps. Each process jumps one step further than the one before it.
{{ tune("nest", size * 0.0625, rules.max_length, size - 2 * rules.max_length) }}
{% set doublings = (2 * ring.points).bit_length() %}
{{ require(2 ** doublings < rules.max_processes // 2) -}}
{% for index in range(doublings) %}
{{ tune("mark" ~ index, size * (0.125 + 0.09 * index)) }}
{% endfor %}

        mov     imp, imp+nest
{% for index in range(doublings) %}
        spl     1, <mark{{ index }}
{% endfor %}
        spl     2
launch  jmp     @0, imp+nest
        add     #{{ ring.step }}, launch
        dat     #0, #0
imp     mov     0, {{ ring.step }}
