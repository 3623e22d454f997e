; A paper for few processes. With each line that it copies, it throws one bomb far and lays another in a row.
{{ tune("stride", size * 0.7408) }}
{{ tune("stride2", size * 0.053) }}
{{ tune("source", size * 0.2162) }}
{{ tune("target", size * 0.6502) }}
{{ tune("lines", 13, 8, [50, size // 10] | min) }}

body
entry   mov.ab  #lines, #0
copy    mov.i   <entry, {child
throw   mov.i   {source, {target
        add.x   child, throw
        mov.i   *throw, >child
        jmn.b   copy, entry
child   spl     stride, >stride2
        jmz.b   entry, entry
