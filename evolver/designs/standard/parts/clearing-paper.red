; A paper that breeds twice, and then stays behind and wipes the core.
{{ tune("step1", size * 0.415) }}
{{ tune("step2", size * 0.2025) }}
{{ tune("wipe1", size * 0.665) }}
{{ tune("wipe2", size * 0.5875) }}
{{ tune("wake", size * 0.986) }}

paper   spl     @0, >step1
        mov.i   }paper, >paper
second  spl     @0, <step2
        mov.i   }second, >second
sweep   mov.i   #wipe1, {1
        mov.i   wipe2, }wipe2
        djn.f   sweep, >wake
        dat     <{{ ring.step }}, >2*{{ ring.step }}
