from flask import Blueprint, render_template, request

from hill.hills import find_hill, list_hills
from hill.views.standings import standings_of
from hill.web.context import current_database

blueprint = Blueprint("hills", __name__)

PAGE_ROWS = 50


@blueprint.get("/")
def home() -> str:
    with current_database().read() as session:
        return render_template("hills/home.html", hills=list_hills(session))


@blueprint.get("/hills/<key>")
def standings(key: str) -> str:
    with current_database().read() as session:
        hill = find_hill(session, key)
        pages = max(1, -(-hill.population // PAGE_ROWS))
        page = min(max(request.args.get("page", 1, type=int), 1), pages)
        table = standings_of(session, hill, offset=(page - 1) * PAGE_ROWS, limit=PAGE_ROWS)
    return render_template("hills/standings.html", hill=table, page=page, pages=pages)
