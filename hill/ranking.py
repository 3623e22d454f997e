"""Decide who stays on a hill. Pure functions: start at decide()."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hill.models import State
from hill.scoring import Duels, Melee, Row
from hill.terms import Terms

EVOLVED_SHARE = 5  # evolved warriors hold at most one place in this many


class Member(NamedTuple):
    id: int
    age: int
    is_evolved: bool
    is_house: bool = False
    """From the server's own evolver, whose places no other evolver can take over."""


@dataclass(frozen=True)
class Verdict:
    table: list[Row]
    """The standings afterwards, scored among those who stay."""
    ages: dict[int, int]
    departures: dict[int, State]
    """The residents that lose their place."""
    entered: bool
    counts_for_age: bool
    rank: int | None
    """The challenger's place in the new standings or, if it has none, among all who fought."""
    score: float | None
    """The challenger's, against all that it fought."""


def decide(
    terms: Terms,
    residents: Sequence[Member],
    challenger: Member | None,
    results: Duels | Melee,
    has_killed: bool = False,
) -> Verdict:
    """Rank the residents, given oldest first, together with the challenger, and send the surplus away."""
    members = {member.id: member for member in (*residents, challenger) if member}
    contest = results.table(list(members))
    order = [members[row.warrior_id] for row in contest]
    leaving = _surplus(terms, order, challenger)
    entered = challenger is not None and challenger.id not in leaving
    replaces_evolved = State.REPLACED in leaving.values() or bool(
        has_killed and challenger and challenger.is_evolved
    )
    counts_for_age = entered and not replaces_evolved
    ages = {member.id: member.age + counts_for_age for member in residents}
    if terms.retire_age:
        leaving = {each: State.RETIRED for each, age in ages.items() if age >= terms.retire_age} | leaving
    table = results.table([each for each in members if each not in leaving]) if leaving else contest
    rank = score = None
    if challenger:
        ages[challenger.id] = 1
        leaving.pop(challenger.id, None)
        score = contest[order.index(challenger)].score
        rank = [row.warrior_id for row in (table if entered else contest)].index(challenger.id) + 1
    return Verdict(table, ages, leaving, entered, counts_for_age, rank, score)


def _surplus(terms: Terms, order: Sequence[Member], challenger: Member | None) -> dict[int, State]:
    """Who must go, given everyone from best to worst."""
    leaving = {member.id: State.PUSHED_OFF for member in order[terms.places :]}
    if challenger and challenger.is_evolved:
        evolved = [member for member in order if member.is_evolved]
        weakest = [member.id for member in evolved if challenger.is_house or not member.is_house][-1]
        if len(evolved) > (terms.size or len(order)) // EVOLVED_SHARE or weakest in leaving:
            others = [member.id for member in order if member.id != weakest]
            return dict.fromkeys(others[terms.places :], State.PUSHED_OFF) | {weakest: State.REPLACED}
    return leaving
