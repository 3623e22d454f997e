{% set length = rules.max_length - room %}
{% set copies = [copies, rules.max_processes, room // (length + 1)] | min %}
{{ require(copies >= 2 and not rules.has_limits) -}}
; Start copies far apart, so that no early hit is fatal. This one stays behind as a decoy.
{# Stones that stand a multiple of 5 apart miss each other. #}
{% for copy in range(copies) %}
{{ tune("away" ~ copy, size * (copy + 0.8) / (copies + 1), rules.max_length // 5 * 5 + 5, size - rules.max_length, 5) }}
{% endfor %}

start
{% for copy in range(copies) %}
{% for line in range(length) %}
        mov.i   body+{{ line }}, body+away{{ copy }}+{{ line }}
{% endfor %}
        {{ "jmp" if loop.last else "spl" }}     entry+away{{ copy }}
{% endfor %}
