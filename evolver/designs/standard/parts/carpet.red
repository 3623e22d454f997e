{% set stride, loops = even_scan(size) %}
{{ require(loops >= 20) -}}
; Scan on, while a carpet of SPL grows from the last find.
{{ tune("stride", stride, gcd(stride, size), size, gcd(stride, size), is_portable=False) }}
{{ tune("loops", loops - 6, loops // 2, loops, is_portable=False) }}
{{ tune("gap", 6, -15, 15) }}
{{ tune("phase", 4, -9, 9) }}
first   equ     (stride+phase)          ; so that the scan comes to our own code last

look    mov.i   steps, >gate
        add.f   steps, scan
scan    seq.i   first+gap, first
        mov.b   scan, @look
        djn.b   look, #loops
