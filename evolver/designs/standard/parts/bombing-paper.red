; A paper with three copy steps, whose bombs also break imps.
{{ tune("step1", size * 0.6185) }}
{{ tune("step2", size * 0.2953) }}
{{ tune("step3", size * 0.7729) }}
{{ tune("target", size * 0.3514) }}

paper   spl     @0, >step1
        mov.i   }paper, >paper
second  spl     @0, >step2
        mov.i   }second, >second
        mov.i   spike, >target
        mov.i   {second, <onward        ; the last copy is made backwards
onward  djn.f   @0, >step3
spike   dat     <{{ ring.step }}, <2*{{ ring.step }}
