; Wipe the core with DAT. In the end the wipe hits its own loop, which leaves a gate that stops imps.
{{ tune("gate", 13, 3, 45) }}
{{ tune("lead", 8, 1, 20) }}
stun    spl     0, <stun-gate
wipe    mov     bomb, <stun-lead
        jmp     wipe, <stun-gate
bomb    dat     <-gate-1, <-gate-1
