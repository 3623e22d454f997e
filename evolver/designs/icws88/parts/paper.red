; A paper of eight processes in step, one for each line. Its bombs also break imps.
{{ tune("pstride", size * 0.3433) }}
{{ tune("pshift", size * 0.9344) }}
{{ tune("ptarget", size * 0.4855) }}
{{ tune("pnear", -7, -30, -6) }}

{{ "     " if "boot" in parts else "start" }}   spl     1
        spl     1
        spl     1
count   mov     #8, 0
        mov     <count, <child
child   spl     @0, pstride
        mov     pbomb, <ptarget
        add     #pshift, child
        jmz     count, count            ; a process that did not count down is an intruder
        mov     pbomb, <pnear
pbomb   dat     <{{ ring.step }}, <2*{{ ring.step }}
