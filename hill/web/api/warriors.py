"""The API for one warrior: its career, results and source, and killing it."""

from typing import Any

from apiflask import APIBlueprint
from flask import Response

from hill.accounts.ownership import find_warrior, source_for
from hill.errors import ForbiddenError
from hill.koth.kill import kill_warrior
from hill.koth.matches import code_of
from hill.reports.history import Profile, RankPoint, profile_of, rank_history
from hill.reports.matches import Opponent, results_against
from hill.reports.standings import standings_of
from hill.storage.models import Warrior
from hill.web.api.challenges import Queued, queued
from hill.web.api.docs import answers_with
from hill.web.api.paging import Paged, Paging
from hill.web.context import api_identity, current_database

blueprint = APIBlueprint("warriors_api", __name__, url_prefix="/api/warriors", tag="Warriors")


class Results(Paged):
    items: list[Opponent]


class Ranks(Paged):
    items: list[RankPoint]


@blueprint.get("/<int:warrior_id>")
@blueprint.output(Profile)
def profile(warrior_id: int) -> Profile:
    """A warrior's texts and career."""
    identity = api_identity()
    with current_database().read() as session:
        return profile_of(session, find_warrior(session, warrior_id, identity))


@blueprint.get("/<int:warrior_id>/results")
@blueprint.input(Paging, location="query", arg_name="paging")
@blueprint.output(Results)
def results(warrior_id: int, paging: Paging) -> Results:
    """Its duels with those now on its hill, paged like the standings. For a melee, see a challenge."""
    identity = api_identity()
    with current_database().read() as session:
        warrior = find_warrior(session, warrior_id, identity)
        rows = standings_of(session, warrior.hill, offset=paging.offset, limit=paging.fetch_limit).standings
        rivals = [row.warrior_id for row in rows[: paging.limit]]
        duels = results_against(session, warrior.hill, warrior.id, rivals)
    return Results(items=duels, next_offset=paging.next_offset(len(rows)))


@blueprint.get("/<int:warrior_id>/ranks")
@blueprint.input(Paging, location="query", arg_name="paging")
@blueprint.output(Ranks)
def ranks(warrior_id: int, paging: Paging) -> dict[str, Any]:
    """Its rank over time. A long life is sampled evenly."""
    identity = api_identity()
    with current_database().read() as session:
        return paging.page(
            rank_history(session, find_warrior(session, warrior_id, identity))[paging.offset :]
        )


@blueprint.get("/<int:warrior_id>/source")
@blueprint.doc(responses=answers_with("Redcode.", "text/plain"))
def source(warrior_id: int) -> Response:
    """All of the source for its owner. Anyone else gets what the author published."""
    text = source_for(current_database(), api_identity(), _find(warrior_id))
    if text is None:
        raise ForbiddenError("Its author has not published the source.")
    return Response(text, mimetype="text/plain")


@blueprint.get("/<int:warrior_id>/load-file")
@blueprint.doc(responses=answers_with("What `pmars -A` prints.", "text/plain"))
def load_file(warrior_id: int) -> Response:
    """The assembled code, if the source is published whole or is your own."""
    (assembled,) = code_of(current_database(), api_identity(), [_find(warrior_id)])
    return Response(assembled.load_file(), mimetype="text/plain")


@blueprint.delete("/<int:warrior_id>")
@blueprint.output(Queued, status_code=202)
def kill(warrior_id: int) -> Queued:
    """Kill your own warrior. It has left when the challenge in the answer is done.

    If it is still waiting to replace another, that one stays.
    """
    return queued(kill_warrior(current_database(), api_identity(), warrior_id))


def _find(warrior_id: int) -> Warrior:
    identity = api_identity()
    with current_database().read() as session:
        return find_warrior(session, warrior_id, identity)
