; A paper for few processes. One process makes a whole copy, and throws a bomb with each line.
; The SPL does nothing until a process has died, and then starts the newest copy.
{{ tune("stride", size * 0.32125) }}
{{ tune("stride2", size * 0.840875) }}
{{ tune("source", size * 0.7195) }}
{{ tune("target", size * 0.818875) }}
{{ tune("lines", 15, 7, [50, size // 10] | min) }}

body
entry   mov.ab  #lines, #0              ; lines beyond our seven are empty core, which is a bomb too
copy    mov.i   <entry, {child
throw   mov.i   {source, {target
        add.x   child, throw
        jmn.b   copy, entry
child   spl     stride, }stride2
        jmz.b   entry, entry
