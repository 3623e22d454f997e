; Wipe the core with SPL, and then with DAT. A bomb that lands on the gate sends it on past this code.
{{ tune("lead", 5, 1, 12) }}
{{ tune("margin", 6, 1, 20) }}
{{ tune("fuse", size * 0.93) }}
{{ tune("bite", 2 * ring.step) }}
gate    equ     (last-lead)
resume  equ     (again-gate+margin)

last    dat     {bite+1, #resume
stun    spl     #fuse, #resume
wipe    mov.i   stun, >gate
        mov.i   stun, >gate
again   djn.a   wipe, {stun             ; this trail comes round the core and points both MOVs at "last"
{% for _ in range(3) %}
        dat     0, 0
{% endfor %}
