"""Teach a program, such as a language model's agent, to play on this very server."""

import shlex
from random import Random

from flask import Blueprint, Response, render_template

from hill.koth.hills import list_hills
from hill.koth.starters.first_warrior import first_warrior, hill_for_newcomers
from hill.web.api.waiting import MAX_WAIT_SECONDS
from hill.web.context import absolute_url, current_database

blueprint = Blueprint("llms", __name__)


@blueprint.get("/llms.txt")
def guide() -> Response:
    """It quotes no visitor, not even a warrior's name, because an agent might take that for an order."""
    database = current_database()
    with database.read() as session:
        hills = list_hills(session)
    first_hill = hill_for_newcomers(hills)
    text = render_template(
        "llms.txt",
        hills=hills,
        first_hill=first_hill,
        source=first_warrior(first_hill, Random()) if first_hill else None,
        server=shlex.quote(absolute_url("hills.home").rstrip("/")),
        absolute=absolute_url,
        settings=database.settings,
        wait=MAX_WAIT_SECONDS,
    )
    return Response(text, mimetype="text/plain", headers={"Cache-Control": "no-cache"})
