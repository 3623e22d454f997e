{{ require(ring.points == 3) -}}
; A paper whose last copies lie one ring step apart, so that their imps join up.
{{ tune("step1", size * 0.9156) }}
{{ tune("step2", size * 0.6181) }}
{{ tune("source", size * 0.553) }}
{{ tune("target", size * 0.21) }}

paper   spl     @0, >step1
        mov.i   }paper, >paper
second  spl     @0, >step2
        mov.i   }second, >second
third   spl     @0, >{{ ring.step }}
        mov.i   }third, >third
        mov.i   }source, >target
        mov.i   #1, {{ ring.step }}
