"""Self-contained HTML reports. A page extends frame.html, which takes a `title` and a dict of `figures`."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from evolver.reports.charts import heat_map

_ENVIRONMENT = Environment(
    loader=PackageLoader("evolver.reports", "pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.globals["heat_map"] = heat_map


def render(page: str, **values: object) -> str:
    return _ENVIRONMENT.get_template(page).render(values)
