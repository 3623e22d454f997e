{{ require(ring.points < rules.max_processes and not rules.has_limits) -}}
; Launch one ring of imps, which leaves the other processes to the part before it.
{{ tune("nest", size * 0.06, rules.max_length, size - 2 * rules.max_length) }}

start   mov.i   imp, imp+nest
        spl     entry
{% for bit in "{:b}".format(ring.points - 1) %}
        {{ "spl     1" if bit == "1" else "mov.i   -1, #0" }}
{% endfor %}
        jmp     @table, }0              ; each process takes the next line of the table
table
{% for point in range(ring.points) %}
        dat     0, imp+nest+{{ ring.step * point % size }}
{% endfor %}
imp     mov.i   #0, {{ ring.step }}
