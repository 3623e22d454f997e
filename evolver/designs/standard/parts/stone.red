; A stone that throws two bombs a loop.
{{ tune("pace", golden_step(size), is_portable=False) }}
{{ tune("hop", size * 0.0734) }}
{{ tune("drag", size * 0.5835) }}

stone   spl     #0, #0
        spl     #0, #0
throw   mov.i   rock, @aim
hit     add.ab  #pace, aim            ; bombed in the end, which stops the stone before it does worse
aim     mov.i   rock, *hit-pace*{{ size // 7 }}
        djn.f   throw, >drag
rock    dat     >hop, >1
