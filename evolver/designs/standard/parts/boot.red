; Boot: move the code above away, and leave this copy as a decoy.
{{ tune("back", size * 0.0375, 30, size - 2 * rules.max_length if "carpet" in parts else size // 8) }}
body    equ     (boot-{{ code | length }})

boot
{% for line in code %}
{% if line.split() != ["dat", "0,", "0"] %}
        mov.i   body+{{ loop.index0 }}, body+{{ loop.index0 }}-back
{% endif %}
{% endfor %}
        jmp     scan-back
