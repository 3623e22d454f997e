; Wipe the core with SPL, and then with DAT. It follows a scanner, which runs into it.
{{ tune("lead", 4, 1, 12) }}
{{ tune("margin", 4, 2, 20) }}
{{ tune("fuse", size * 0.875) }}
{{ tune("fuse2", size * 0.875) }}
gate    equ     (look-lead)
resume  equ     (stun-gate+margin)

steps   spl     #stride, #stride
wipe    mov.i   @choice, >gate
        mov.i   @choice, >gate
choice  djn.b   wipe, {stun             ; this trail comes round the core and turns "choice" from stun to last
last    dat     #fuse2, #resume
stun    spl     #fuse, #resume
