{{ tune("away", size * 0.89) }}
{{ tune("step1", size * 0.394) }}
{{ tune("step2", size * 0.427) }}
{{ tune("step3", size * 0.692) }}
{{ tune("target", size * 0.527) }}

start   spl     1                       ; eight processes in step, one for each line
        spl     1
        spl     1
        mov.i   <twin, {twin            ; a second copy, far from the first
twin    spl     silk+away+8, silk+8

silk    spl     @0, }step1
        mov.i   }silk, >silk
second  spl     @0, <step2
        mov.i   }second, >second
        mov.i   bomb, >target
        mov.i   {second, <back          ; the last copy is made backwards
back    jmp.b   @0, >step3
bomb    dat     <{{ ring.step }}, <2*{{ ring.step }}
