{% set imps = [2 * ring.points, rules.max_processes - 2] | min %}
{{ require(imps >= ring.points and not rules.has_limits) -}}
; Launch a short spiral of imps, which leaves the other processes to the part before it.
{{ tune("nest", size * 0.06, rules.max_length, size - 2 * rules.max_length) }}

start   mov.i   imp, imp+nest
        spl     entry
{% for bit in "{:b}".format(imps - 1) %}
        {{ "spl     1" if bit == "1" else "mov.i   -1, #0" }}
{% endfor %}
        jmp     @table, }0              ; each of the {{ imps }} processes takes the next line of the table
table
{% for point in range(imps) %}
        dat     0, imp+nest+{{ ring.step * point % size }}
{% endfor %}
imp     mov.i   #0, {{ ring.step }}
