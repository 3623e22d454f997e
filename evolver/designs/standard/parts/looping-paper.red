; A paper whose copies go on breeding, with bombs between them. A copy stops when its counter is upset.
{{ tune("step", size * 0.105) }}
{{ tune("wake", size * 0.64) }}
{{ tune("target", size * 0.947) }}

paper   mov.ab  #{{ processes }}, 0
        mov.i   spike, {breed
        mov.i   <paper, {breed
breed   spl     step, >wake
        mov.i   spike, >target
        jmz.b   paper, paper
spike   dat     <{{ ring.step }}, <2*{{ ring.step }}
