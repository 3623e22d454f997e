{{ require(rules.dialect == "94" and rules.pspace_size > 1) -}}
; Keep last round's strategy if it won, and otherwise take the other one.
switch  ldp.ab  #0, result
        ldp.ab  #1, state
result  seq.ab  #1, #0
        add.ab  #1, state
        mod.ab  #2, state
        stp.b   state, #1
state   jmn.b   boot, #0                ; or go on into the launch
