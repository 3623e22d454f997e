; A paper of six processes in step, one for each line. It bombs the cells before each copy.
{{ tune("pstride", size * 0.2953) }}

{{ "     " if "boot" in parts else "start" }}   spl     1
        mov     -1, 0
        spl     1
count   mov     #6, 0
        mov     <count, <child
child   spl     @0, pstride
        mov     pbomb, <child
        jmz     count, count            ; a process that did not count down is an intruder
pbomb   dat     <{{ ring.step }}, <2*{{ ring.step }}
