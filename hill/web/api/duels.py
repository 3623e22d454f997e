"""The API that plays a whole match at once, and explains its losses. Nothing is stored."""

import time
from typing import Any

from apiflask import APIBlueprint
from pydantic import Field

from hill.errors import InvalidError
from hill.koth.matches import are_people_waiting, find_match, matchup_of
from hill.reports.duels import MAX_ROUNDS, DuelReport, play_duel
from hill.reports.past_terms import terms_when_ranked
from hill.rules.terms import check_range
from hill.web.api.challenges import Draft
from hill.web.api.docs import answers_with, takes
from hill.web.api.limits import rationed
from hill.web.api.matches import MatchQuery
from hill.web.api.matchups import MAX_WARRIORS, MatchupChoice, RulesChoice, asked_matchup, asked_rules
from hill.web.api.replays import MAX_PLAYED_TURNS
from hill.web.context import api_identity, current_database
from hill.web.editor import answer_editor

blueprint = APIBlueprint("duels_api", __name__, url_prefix="/api", tag="Matches")

REST_PER_WORK = 3  # while challenges wait, a duel takes a quarter of one core


class Duel(MatchupChoice):
    explain: int | None = None
    """The seat of the warrior whose losses to explain: 1 for the first."""


class ExplanationQuery(MatchQuery):
    seat: int = 1
    """Whose losses to explain, in the order of the match's `entrants`. The challenger has seat 1."""


class CheckQuery(RulesChoice):
    warriors: int = Field(default=2, ge=1, le=MAX_WARRIORS)
    """How many will share the core."""


class GivingWay:
    """A match's `progress`. It pauses the match, again and again, while people wait for their challenges."""

    def __init__(self) -> None:
        self._resumed_at = time.thread_time()

    def __call__(self, _rounds_played: int) -> None:
        worked_seconds = time.thread_time() - self._resumed_at
        with current_database().read() as session:
            must_rest = are_people_waiting(session)
        if must_rest:
            time.sleep(REST_PER_WORK * worked_seconds)
        self._resumed_at = time.thread_time()


@blueprint.post("/duels")
@blueprint.input(Duel, location="json_or_form", arg_name="asked")
@blueprint.output(DuelReport)
def duel(asked: Duel) -> DuelReport:
    """A whole match between pasted, public or your own warriors, and on request why one of them loses.

    Where the rules have more rounds than a duel may, the first ones are played: see `rounds`.
    """
    identity = api_identity()
    check_range("rounds", asked.rounds, 1, MAX_ROUNDS)
    with rationed("duels", current_database().settings.replays_per_hour, identity):
        matchup = asked_matchup(asked, identity)
        most = _most_rounds(matchup.round_turns)
        if (asked.rounds or 1) > most:
            raise InvalidError(
                f"A duel plays at most {MAX_ROUNDS:,} rounds and {MAX_PLAYED_TURNS:,} turns "
                f"(rounds * cycles * warriors). Ask for {most:,} rounds or fewer."
            )
        matchup = matchup.with_rounds(min(matchup.chosen.rounds, most))
        return play_duel(matchup, asked.explain, threads=1, progress=GivingWay())


@blueprint.get("/matches/<int:match_id>/explanation")
@blueprint.input(ExplanationQuery, location="query", arg_name="query")
@blueprint.output(DuelReport)
def explanation(match_id: int, query: ExplanationQuery) -> DuelReport:
    """Why a warrior loses a match. Every warrior in it must be published whole, or be your own.

    Of a match that is longer than a duel may be, the first rounds are explained: see `rounds`.
    """
    database, identity = current_database(), api_identity()
    with database.read() as session:
        found = find_match(session, match_id, identity, query.challenge)
        terms = terms_when_ranked(session, found.challenge)
    with rationed("duels", database.settings.replays_per_hour, identity):
        matchup = matchup_of(database, identity, found, terms)
        if not (rounds := min(matchup.chosen.rounds, _most_rounds(matchup.round_turns))):
            raise InvalidError(f"One round of this match can take over {MAX_PLAYED_TURNS:,} turns.")
        return play_duel(matchup.with_rounds(rounds), query.seat, threads=1, progress=GivingWay())


@blueprint.post("/playground/checks")
@blueprint.input(CheckQuery, location="query", arg_name="query")
@blueprint.doc(
    responses=answers_with("Its `errors` and `warnings`.", "application/json"), extensions=takes(Draft)
)
def check(query: CheckQuery) -> dict[str, Any]:
    """Assemble a warrior exactly as a duel would, and store nothing."""
    with rationed("checks", current_database().settings.checks_per_hour, api_identity()):
        chosen = asked_rules(query)
        return answer_editor(chosen.rules, chosen.rounds, query.warriors, for_hill=query.hill is not None)


def _most_rounds(round_turns: int) -> int:
    return min(MAX_ROUNDS, MAX_PLAYED_TURNS // round_turns)
