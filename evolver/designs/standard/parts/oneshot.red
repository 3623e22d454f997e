{{ require(size >= 200) }}
{{ tune("first", size * 0.409) }}
{{ tune("gap", 13, 2, 30) }}
{{ tune("stride", size * 0.523) }}
{{ tune("trail", size * 0.43) }}

gate    dat     first+gap, first
        dat     0, 0
        dat     0, 0
last    dat     #-108, #leave-gate+1
stun    spl     #-55, #leave-gate+1
wipe    mov.i   @choice, >gate
        mov.i   @choice, >gate
choice  djn.b   wipe, {stun             ; this trail comes round the core and turns "choice" from stun to last
        dat     0, 0
look    add.f   steps, gate
start   sne.i   *gate, @gate
        djn.f   look, <trail
leave   jmp     stun
steps   dat     stride, stride
