"""A match: its result, the command that reproduces it, its rounds and why they were lost."""

from flask import Blueprint, render_template, request

from hill.koth.matches import find_match
from hill.reports.matches import match_detail
from hill.web.context import current_database
from hill.web.login import browser_identity

blueprint = Blueprint("matches", __name__)


@blueprint.get("/matches/<int:match_id>")
def match(match_id: int) -> str:
    identity, challenge_id = browser_identity(), request.args.get("challenge")
    with current_database().read() as session:
        found = find_match(session, match_id, identity, challenge_id)
        detail = match_detail(session, found.match.id)
    own_seats = [seat for seat, each in enumerate(found.warriors, 1) if identity.holds(each)]
    return render_template(
        "matches/match.html",
        match=detail,
        hill=found.hill,
        challenge_id=challenge_id,
        round=min(max(request.args.get("round", 1, type=int), 1), detail.rounds),
        seat=next(iter(own_seats), 1),
        hidden=[each for each in found.warriors if not (each.is_open or identity.holds(each))],
    )
