"""Read the warriors and rules that a request asks to see fight. Start at asked_matchup()."""

from dataclasses import replace
from typing import Any

from pydantic import Field, model_validator

import mars
from hill.accounts.ownership import Identity
from hill.errors import InvalidError
from hill.koth.hills import find_hill
from hill.koth.matches import stored_fighter
from hill.rules.chosen_rules import ChosenRules
from hill.rules.matchups import Fighter, Matchup
from hill.rules.terms import check_range
from hill.web.api.paging import Asked
from hill.web.context import current_database
from mars.rules import NAMED_RULES

MAX_WARRIORS = 12  # more than the classic melee's ten. Each may take a second to assemble
# For a visitor's own options, at over five times those of any classic hill. An operator's hill is trusted.
MAX_CYCLES = 5_000_000
MAX_PROCESSES = 100_000
SEAT_NAMES = {1: "The first warrior", 2: "The second warrior"}


class RulesChoice(Asked):
    hill: str | None = None
    """The hill whose rules apply."""
    rules: str | None = None
    """Without `hill`: a classic name such as 94nop, or pMARS's options, such as `-s 800 -c 8000 -l 20`."""
    rounds: int | None = None
    """In the match. Without it, as those rules say."""
    permute: bool | None = None
    """pMARS's -P: no placement comes twice."""

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, fields: Any) -> Any:
        """A form sends its empty fields too."""
        if not isinstance(fields, dict):
            return fields
        return {name: value for name, value in fields.items() if str(value).strip() and name != "csrf_token"}


class MatchupChoice(RulesChoice):
    first: str | None = None
    """Redcode."""
    first_id: int | None = None
    """Without `first`: a warrior whose code you may see."""
    second: str | None = None
    """Without this or `second_id`, the first runs alone."""
    second_id: int | None = None
    others: list[str] = Field(default=[], max_length=MAX_WARRIORS - 2)
    """The Redcode of more warriors, for a melee."""
    position: int | None = Field(default=None, le=mars.MAX_POSITION)
    """pMARS's -F. Without it the placements are random."""


def asked_rules(asked: RulesChoice) -> ChosenRules:
    if (asked.hill is None) == (asked.rules is None):
        raise InvalidError("Give either a `hill`, or `rules`: a classic name or pMARS's options.")
    if asked.hill is None:
        chosen = _visitors_rules((asked.rules or "").strip())
    else:
        with current_database().read() as session:
            hill = find_hill(session, asked.hill)
        chosen = ChosenRules.of_terms(hill.terms, hill.key)
    chosen = chosen.adjusted(rounds=asked.rounds)
    return chosen if asked.permute is None else replace(chosen, permute=asked.permute)


def _visitors_rules(text: str) -> ChosenRules:
    if text.lower() in NAMED_RULES:
        return ChosenRules.named(text)
    if text.lower().startswith(("http://", "https://")):
        raise InvalidError("This server fetches no URL. Paste that hill's pMARS options.")
    if text.isalnum():
        raise InvalidError(f"Unknown rules. Choose from {', '.join(NAMED_RULES)}, or give pMARS's options.")
    chosen = ChosenRules.of_option_text(text)
    check_range("The cycles (-c)", chosen.rules.max_cycles, 1, MAX_CYCLES)
    check_range("The processes (-p)", chosen.rules.max_processes, 1, MAX_PROCESSES)
    return chosen


def asked_matchup(asked: MatchupChoice, identity: Identity) -> Matchup:
    """This checks passwords and assembles, so call it within a turn at a gate."""
    chosen = asked_rules(asked)
    seats = [asked.first or asked.first_id, asked.second or asked.second_id]
    seats += [text if text.strip() else None for text in asked.others]
    if seats[0] is None:
        raise InvalidError("The first warrior is missing. Paste its Redcode, or choose one.")
    taken = {seat: given for seat, given in enumerate(seats, 1) if given is not None}
    fighters = []
    for seat, given in taken.items():
        subject = SEAT_NAMES.get(seat, f"Warrior {seat}")
        if isinstance(given, str):
            fighters.append(Fighter.assembled(given, chosen, len(taken), subject))
        else:
            fighters.append(stored_fighter(current_database(), identity, given, chosen, len(taken), subject))
    return Matchup(fighters, chosen, asked.position)
