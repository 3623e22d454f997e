{% set length = rules.max_length - room %}
{{ require(not rules.has_limits) -}}
; Boot: move the code away, start it, and go on to the next part. This copy stays as a decoy.
{{ tune("away", size * 0.375, rules.max_length, size - rules.max_length) }}

start
{% for line in range(length) %}
        mov     body+{{ line }}, body+away+{{ line }}
{% endfor %}
        spl     entry+away
