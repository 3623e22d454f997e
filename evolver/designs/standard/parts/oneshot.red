{% set past_decoy = "+back+%d" % rules.max_length if "boot" in parts else "" %}
{{ require(size >= 10 * rules.max_length or "boot" not in parts) -}}
; Scan forwards until anything is seen, and then clear from just before it.
{{ tune("stride", 24, 8, 60) }}
{{ tune("gap", 12, 2, 30) }}
{{ tune("skip", 30, 18, 40 + size // 20) }}
{{ tune("trail", size * 0.7) }}
first   equ     (skip{{ past_decoy }})

look    add.f   steps, scan
scan    sne.i   first+gap, first
        djn.f   look, {trail
        mov.b   scan, gate
{% if "stun-clear" in parts %}
        jmp     stun
steps   dat     stride, stride
{% endif %}
