; A paper for few processes, each of which moves on to the copy that it has made.
; The SPL does nothing until a process has died, and then starts this copy again.
{{ tune("stride", size * 0.8789) }}
{{ tune("stride2", size * 0.4166) }}
{{ tune("source", size * 0.0625) }}
{{ tune("target", size * 0.266) }}
{{ tune("mark", size * 0.4924) }}
{{ tune("lines", 7, 7, [50, size // 10] | min) }}

body
entry   mov.ab  #lines, #0              ; lines beyond our seven are empty core, which is a bomb too
copy    mov.i   <entry, {child
throw   mov.i   >source, {target
        add.x   child, throw
        jmn.b   copy, entry
        spl     entry, }mark
child   jmp     stride, }stride2
