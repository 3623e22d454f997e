; A decoy. No two lines are alike and no B field is 0, so that every kind of scanner sees it.
{% for line in range(room) %}
        spl     {{ line + 1 }}, #{{ line % 7 + 1 }}
{% endfor %}
