{{ require(room >= 10) -}}
; A decoy. No two lines are alike, so that scanners which compare cells see it.
{% for line in range(room) %}
        spl     #{{ line + 1 }}, {{ line % 7 + 1 }}
{% endfor %}
