"""The API for matches, their replays and the playground."""

from dataclasses import replace
from typing import Any

from apiflask import APIBlueprint
from flask import Response
from pydantic import Field, model_validator

import mars
from hill.accounts.ownership import Identity, find_warrior, require_code
from hill.errors import BadWarriorError, InvalidError
from hill.koth.hills import find_hill
from hill.koth.matches import code_of, find_match
from hill.reports.matches import MatchDetail, match_detail
from hill.reports.replay import MEDIA_TYPE
from hill.rules.assembling import assemble_for, source_text
from hill.rules.directives import without_passwords
from hill.rules.terms import Terms
from hill.web.api.docs import answers_with
from hill.web.api.limits import rationed
from hill.web.api.paging import Asked
from hill.web.api.replays import recording
from hill.web.context import api_identity, current_database

blueprint = APIBlueprint("matches_api", __name__, url_prefix="/api", tag="Matches")

RECORDING = answers_with("One round, packed for the replay viewer.", MEDIA_TYPE)


class MatchQuery(Asked):
    challenge: str | None = None
    """A trial's id. Its matches need this, unless they are your account's."""


class ReplayQuery(MatchQuery):
    round: int = 1


class Bout(Asked):
    hill: str
    """The hill whose rules apply."""
    first: str | None = None
    """Redcode."""
    first_id: int | None = None
    """Without `first`: a warrior whose code you may see."""
    second: str | None = None
    second_id: int | None = None
    round: int = 1
    position: int | None = Field(default=None, le=mars.MAX_POSITION)
    """pMARS's -F. Without it the placement is random."""

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, fields: Any) -> Any:
        """A form sends its empty fields too."""
        if not isinstance(fields, dict):
            return fields
        return {name: value for name, value in fields.items() if str(value).strip() and name != "csrf_token"}


@blueprint.get("/matches/<int:match_id>")
@blueprint.input(MatchQuery, location="query", arg_name="query")
@blueprint.output(MatchDetail)
def match(match_id: int, query: MatchQuery) -> MatchDetail:
    """A match, with the pMARS options that reproduce it."""
    identity = api_identity()
    with current_database().read() as session:
        return match_detail(session, find_match(session, match_id, identity, query.challenge).match.id)


@blueprint.get("/matches/<int:match_id>/replay")
@blueprint.input(ReplayQuery, location="query", arg_name="query")
@blueprint.doc(responses=RECORDING)
def replay(match_id: int, query: ReplayQuery) -> Response:
    """One round of a match. Every warrior in it must be published whole, or be your own."""
    database, identity = current_database(), api_identity()
    with database.read() as session:
        fought, job, _, warriors = find_match(session, match_id, identity, query.challenge)
    with rationed("replays", database.settings.replays_per_hour, identity):
        fighters = code_of(database, identity, warriors)
        return recording(fighters, job.rules, job.rounds, query.round, fought.position, job.permute)


@blueprint.post("/playground")
@blueprint.input(Bout, location="json_or_form", arg_name="bout")
@blueprint.doc(responses=RECORDING)
def playground(bout: Bout) -> Response:
    """One round between any two warriors, pasted or stored. Nothing is kept."""
    database, identity = current_database(), api_identity()
    with database.read() as session:
        terms = replace(find_hill(session, bout.hill).terms, melee=False)
    with rationed("replays", database.settings.replays_per_hour, identity):
        sides = ("first", bout.first, bout.first_id), ("second", bout.second, bout.second_id)
        warriors = []
        for side, text, warrior_id in sides:
            try:
                warriors.append(_playground_warrior(terms, identity, side, text, warrior_id))
            except BadWarriorError as error:
                raise BadWarriorError(error.errors, error.warnings, f"The {side} warrior") from None
        return recording(warriors, terms.rules, terms.rounds, bout.round, bout.position, permute=False)


def _playground_warrior(
    terms: Terms, identity: Identity, side: str, text: str | None, warrior_id: int | None
) -> mars.Warrior:
    """Assemble one side of a playground round. A stored warrior may come from a hill with other rules."""
    if text is not None:
        return assemble_for(terms, without_passwords(source_text(text)))
    if warrior_id is None:
        raise InvalidError(f"The {side} warrior is missing. Paste its Redcode, or choose one.")
    database = current_database()
    with database.read() as session:
        warrior = find_warrior(session, warrior_id, identity)
        source = warrior.source
    require_code(database, identity, [warrior])
    return replace(assemble_for(terms, source), name=warrior.name, author=warrior.author)
