{{ require(rules.dialect == "94" and rules.pspace_size >= 2) -}}
; Switch in P-space: after four rounds lost by the paper, run the other part until it loses.
think   ldp.ab  #0, result
        ldp.ab  #1, losses
result  sne.ab  #0, #0
        add.ab  #1, losses
        mod.ab  #5, losses
        stp.b   losses, #1
losses  sne.ab  #4, #0
        jmp     hunt
        jmp     start
