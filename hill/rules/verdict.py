"""Decide who stays on a hill. Start at decide()."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hill.rules.kinds import Ranker
from hill.rules.scoring import TableRow
from hill.rules.states import State
from hill.rules.terms import SENDER_SHARE, Terms

SHARE_NOTE = (
    "the hill is full and this warrior's sender (an account, or else an address) holds a fifth of it, "
    "so it can displace only their own warriors"
)


class Contender(NamedTuple):
    """A resident or a challenger, with all that its place depends on besides its results."""

    id: int
    age: int
    is_evolved: bool
    is_from_own_evolver: bool = False
    """From the server's own evolver, whose places no other evolver can take over."""
    sender: str | None = None
    """The account, or else the address, whose share it counts for. An imported warrior has none."""
    is_reentry: bool = False
    """Whether it came by a change of rules. Its sender did not ask for that, so no share held it back."""


@dataclass(frozen=True)
class Verdict:
    table: list[TableRow]
    """The standings afterwards, scored among those who stay."""
    ages: dict[int, int]
    departures: dict[int, State]
    """The residents that lose their place."""
    entered: bool
    counts_for_age: bool
    spared: set[int]
    """The residents that do not age even so, because of the fair share."""
    rank: int | None
    """The challenger's place in the new standings or, if it has none, among all who fought."""
    score: float | None
    """The challenger's, against all that it fought."""
    is_held_to_share: bool
    """Whether another's warrior would have left, but for the share that the challenger's sender holds."""


def decide(
    terms: Terms,
    residents: Sequence[Contender],
    challenger: Contender | None,
    rank_among: Ranker,
    has_killed: bool = False,
    last_sender: str | None = None,
) -> Verdict:
    """Rank the residents, given oldest first, together with the challenger, and say who must leave.

    `last_sender` sent the last challenger that entered, leaving out evolved ones.
    """
    contenders = {contender.id: contender for contender in (*residents, challenger) if contender}
    contest = rank_among(list(contenders))
    order = [contenders[row.warrior_id] for row in contest]
    leaving = _who_must_leave(terms, order, challenger)
    is_held_to_share = False
    sender = challenger.sender if challenger and not challenger.is_reentry else None
    if challenger and challenger.id not in leaving and holds_share(terms, residents, sender):
        own = [contender for contender in order if contender.sender == sender]
        if is_held_to_share := not leaving.keys() <= {contender.id for contender in own}:
            weakest = [each.id for each in own if each.is_evolved or not challenger.is_evolved][-1]
            reason = State.REPLACED if challenger.is_evolved else State.PUSHED_OFF
            leaving = _leaving_with(terms, order, weakest, reason)
    entered = challenger is not None and challenger.id not in leaving
    replaces_evolved = State.REPLACED in leaving.values() or bool(
        has_killed and challenger and challenger.is_evolved
    )
    counts_for_age = entered and not replaces_evolved
    spared = set()
    # Otherwise one sender could retire everyone, by replacing or resending a warrior again and again.
    if terms.rations_ageing and challenger and sender and (sender == last_sender or challenger.is_evolved):
        spared = {contender.id for contender in residents if contender.sender != sender}
    ages = {each.id: each.age + (counts_for_age and each.id not in spared) for each in residents}
    if terms.retire_age:
        leaving = {each: State.RETIRED for each, age in ages.items() if age >= terms.retire_age} | leaving
    table = rank_among([each for each in contenders if each not in leaving]) if leaving else contest
    rank = score = None
    if challenger:
        ages[challenger.id] = 1
        leaving.pop(challenger.id, None)
        score = contest[order.index(challenger)].score
        rank = [row.warrior_id for row in (table if entered else contest)].index(challenger.id) + 1
    return Verdict(table, ages, leaving, entered, counts_for_age, spared, rank, score, is_held_to_share)


def holds_share(terms: Terms, residents: Collection[Contender], sender: str | None) -> bool:
    """Whether this sender can displace only their own warriors."""
    if sender is None or not terms.fair_share or len(residents) < terms.places:
        return False
    return SENDER_SHARE * sum(each.sender == sender for each in residents) >= terms.places


def _who_must_leave(
    terms: Terms, order: Sequence[Contender], challenger: Contender | None
) -> dict[int, State]:
    """Who must go, given everyone from best to worst."""
    leaving = {contender.id: State.PUSHED_OFF for contender in order[terms.places :]}
    if challenger and challenger.is_evolved:
        evolved = [contender for contender in order if contender.is_evolved]
        takes_any_place = challenger.is_from_own_evolver
        weakest = [each.id for each in evolved if takes_any_place or not each.is_from_own_evolver][-1]
        if len(evolved) > terms.evolved_places(len(order)) or weakest in leaving:
            return _leaving_with(terms, order, weakest, State.REPLACED)
    return leaving


def _leaving_with(terms: Terms, order: Sequence[Contender], leaver: int, reason: State) -> dict[int, State]:
    """This warrior, and any for whom there is no place even then."""
    others = [contender.id for contender in order if contender.id != leaver]
    return dict.fromkeys(others[terms.places :], State.PUSHED_OFF) | {leaver: reason}
