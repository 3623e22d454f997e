"""The API for matches, their replays and the playground."""

from dataclasses import replace

from apiflask import APIBlueprint
from flask import Response

from hill.koth.matches import find_match, matchup_of
from hill.reports.matches import MatchDetail, match_detail
from hill.reports.past_terms import terms_when_ranked
from hill.reports.replay import MEDIA_TYPE
from hill.web.api.docs import answers_with
from hill.web.api.limits import rationed
from hill.web.api.matchups import MatchupChoice, asked_matchup
from hill.web.api.paging import Asked
from hill.web.api.replays import recording_of
from hill.web.context import api_identity, current_database

blueprint = APIBlueprint("matches_api", __name__, url_prefix="/api", tag="Matches")

RECORDING = answers_with("One round, packed for the replay viewer.", MEDIA_TYPE)


class MatchQuery(Asked):
    challenge: str | None = None
    """A trial's id. Its matches need this, unless they are your account's."""


class ReplayQuery(MatchQuery):
    round: int = 1


class Bout(MatchupChoice):
    round: int = 1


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
        found = find_match(session, match_id, identity, query.challenge)
        terms = terms_when_ranked(session, found.challenge)
    with rationed("replays", database.settings.replays_per_hour, identity):
        return recording_of(matchup_of(database, identity, found, terms), query.round)


@blueprint.post("/playground")
@blueprint.input(Bout, location="json_or_form", arg_name="bout")
@blueprint.doc(responses=RECORDING)
def playground(bout: Bout) -> Response:
    """One round of any warriors, pasted or stored. Nothing is kept.

    To watch a round of a duel, send its `rounds`, `position` and `permute` too.
    """
    identity = api_identity()
    with rationed("replays", current_database().settings.replays_per_hour, identity):
        matchup = asked_matchup(bout, identity)
        chosen = replace(matchup.chosen, permute=bool(bout.permute))  # so that `position` is the distance
        return recording_of(replace(matchup, chosen=chosen), bout.round)
