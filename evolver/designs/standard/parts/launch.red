; Make {{ processes }} processes that run in step, so that one MOV copies a whole part.
{% for piece in pieces %}
{{ tune("away" ~ loop.index, size * (0.239, 0.466, 0.743)[loop.index0]) }}
{% endfor %}

launch
{% for bit in "{:b}".format(processes - 1) %}
        {{ "spl     1" if bit == "1" else "mov.i   -1, #0" }}
{% endfor %}
{% for piece in pieces %}
{% set to = "to" ~ loop.index %}
        mov.i   <{{ to }}, {{ "{" ~ to }}
{{ to }}     {{ "jmp" if loop.last and leaves else "spl" }}     {{ piece }}+away{{ loop.index }}+{{ processes }}, {{ piece }}+{{ processes }}
{% endfor %}
