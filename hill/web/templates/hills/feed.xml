{% from "widgets/warriors.html" import headline -%}
<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>{{ absolute("hills.standings", key=hill.key) }}</id>
  <title>{{ hill.title }} · Corehill</title>
  <updated>{{ (steps[0].finished_at if steps else hill.created_at).isoformat() }}</updated>
  <author><name>Corehill</name></author>
  <link rel="self" href="{{ absolute('hills.feed', key=hill.key) }}"/>
  <link href="{{ absolute('hills.standings', key=hill.key) }}"/>
  {%- for step in steps %}
  <entry>
    <id>{{ absolute("challenges.report", challenge_id=step.id) }}</id>
    <title>{{ headline(step) }}</title>
    <updated>{{ step.finished_at.isoformat() }}</updated>
    <link href="{{ absolute('challenges.report', challenge_id=step.id) }}"/>
    <summary>Challenge {{ step.number }}.
      {%- if step.warrior %} {{ step.warrior.name }} by {{ step.warrior.author }} scored {{ step.score|score }}.{% endif %}
      {%- if step.kind != "new terms" %}{% for gone in step.departures %} {{ gone.name }} left: {{ gone.reason }}.{% endfor %}{% endif -%}
    </summary>
  </entry>
  {%- endfor %}
</feed>
