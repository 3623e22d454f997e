{% set length = rules.max_length %}
{% set probes = [(room - 10) * 8 // 17, size // 250] | min %}
{{ require(probes >= 4 and size >= 10 * length and not rules.has_limits) -}}
; Quickscan: compare pairs of cells in straight code, and bomb the last pair that differs before starting.
{{ tune("qfirst", length * 3, length, size // 5) }}
{{ tune("qspacing", size * 0.92 / probes, size // (3 * probes), (size - 3 * length) // probes) }}
{{ tune("qgap", size / 80, size // 400, size // 60) }}
{{ tune("qstride", -5, -12, 12) }}
{{ tune("qthrows", 12, 3, 40) }}
{{ tune("qhop", length * 0.38, -60, 60) }}
{{ tune("qnick", -20, -60, 60) }}

quick
{% for probe in range(probes) %}
        cmp     found+qfirst+qspacing*{{ probe }}, found+qfirst+qspacing*{{ probe }}+qgap
        mov     #qfirst+qspacing*{{ probe }}, found
{% if loop.index % 8 == 0 and loop.revindex > 2 %}
        jmn     attack, found
{% endif %}
{% endfor %}
        jmz     start, found
attack  cmp     qbomb+1, @found         ; if the first cell of the pair is empty, it was the second
        jmp     volley
        add     #qgap, found
volley  mov     qbomb, @found
found   mov     qbomb, @0               ; follows the first bomb's B field, and so lands "qhop" beyond it
        add     #qstride, found
        djn     volley, #qthrows
        jmp     start
qbomb   dat     <qnick, <qhop
