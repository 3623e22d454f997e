; A paper of five lines, one of which does harm.
{{ tune("step1", size * 0.726) }}
{{ tune("step2", size * 0.9437) }}
{{ tune("source", size * 0.9025) }}
{{ tune("target", size * 0.07) }}

paper   spl     @0, >step1
        mov.i   }paper, >paper
        mov.i   }source, {target
        mov.i   {paper, <onward         ; the last copy is made backwards
onward  djn.f   @0, >step2
