; Wipe the core with DAT, through a gate that also stops imps. It follows a scanner, which runs into it.
{{ tune("lead", 2, 1, 12) }}
{{ tune("margin", 7, 1, 20) }}
{{ tune("bite", ring.step) }}
gate    equ     (look-lead)

steps   spl     #stride, #stride
wipe    mov.i   bomb, >gate
        djn.f   wipe, >gate
bomb    dat     >bite, #bomb-gate+margin
