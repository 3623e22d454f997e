; A stone that throws two bombs a loop. Unless "shift" moves its pattern, it ends by bombing its own ADD.
{{ tune("pace", golden_step(size), is_portable=False) }}
{{ tune("shift", 0, is_portable=False) }}
{{ tune("hop", size * 0.0734) }}
{{ tune("drag", size * 0.5835) }}

stone   spl     #0, #0
{# A second SPL keeps up with a paper that breeds fast, but would starve one that loops. #}
{% if "looping-paper" not in parts %}
        spl     #0, #0
{% endif %}
throw   mov.i   rock, @aim
hit     add.ab  #pace, aim
aim     mov.i   rock, *hit+shift-pace*{{ size // 7 }}
        djn.f   throw, {{ "<" if "looping-paper" in parts else ">" }}drag
rock    dat     >hop, >1
