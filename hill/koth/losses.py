"""Foresee which warriors an action would cost a hill, in sentences for require_agreement()."""

from collections.abc import Iterable, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

import mars
from hill.rules.states import ALIVE, State
from hill.rules.terms import Terms
from hill.rules.verdict import Contender, decide
from hill.storage.models import Hill, Origin, Resident, Snapshot, Warrior
from hill.storage.snapshots import unpack_ids

MAX_NAMES = 50  # as many as the largest classic hill holds


def listed(names: Sequence[str], most: int = MAX_NAMES) -> str:
    shown = ", ".join(f"“{name}”" for name in names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def leaving_sentence(warrior: Warrior) -> str:
    """What a kill or a removal costs."""
    who = f"“{warrior.name}” by {warrior.author}"
    if warrior.state is State.WAITING:
        return f"{who} will not stay on {warrior.hill.key}. Any warrior that it is waiting to replace stays."
    return f"{who} will leave {warrior.hill.key}, and lose its age."


def ranking_losses(session: Session, hill: Hill, terms: Terms) -> list[str]:
    """Who leaves when the stored results are ranked under these terms."""
    residents = session.execute(
        select(Warrior.id, Warrior.name, Warrior.age, Resident.scorecard)
        .join_from(Resident, Warrior)
        .where(Resident.hill_id == hill.id)
        .order_by(Warrior.first_serial, Warrior.id)
    ).all()
    names = {each.id: each.name for each in residents}
    ranker = terms.kind.ranker(list(names), [each.scorecard for each in residents], [])
    contenders = [Contender(each.id, each.age, is_evolved=False) for each in residents]
    departures = decide(terms, contenders, None, ranker).departures
    losses = []
    if pushed_off := [names[each] for each, why in departures.items() if why is not State.RETIRED]:
        losses.append(f"A size of {terms.places:,} pushes off {len(pushed_off):,}: {listed(pushed_off)}.")
    if retired := [names[each] for each, why in departures.items() if why is State.RETIRED]:
        losses.append(f"A retirement age of {terms.retire_age} retires {len(retired):,}: {listed(retired)}.")
    return losses


def import_losses(session: Session, hill: Hill, warriors: Sequence[mars.Warrior]) -> list[str]:
    """Who may leave when these are ranked with the hill and those that are waiting. Twins do not count."""
    alive = Warrior.hill_id == hill.id, Warrior.state.in_(ALIVE)
    living = session.scalars(select(Warrior).where(*alive).order_by(Warrior.id)).all()
    known = {each.digest for each in living}
    arrivals = {warrior.digest for warrior in warriors} - known
    if not arrivals and all(each.state is State.RESIDENT for each in living):
        return []
    residents = weakest_first(session, hill, living)
    return _crowding_losses(hill.terms, len(living) + len(arrivals), residents)


def weakest_first(session: Session, hill: Hill, warriors: Iterable[Warrior]) -> list[Warrior]:
    """Those of these warriors that are in the present standings, from the bottom up."""
    present = Snapshot.hill_id == hill.id, Snapshot.serial == hill.last_serial
    order = unpack_ids(session.scalar(select(Snapshot.warrior_ids).where(*present)) or b"").tolist()
    by_id = {each.id: each for each in warriors}
    return [by_id[each] for each in reversed(order) if each in by_id]


def arrival_losses(terms: Terms, arrivals: Sequence[Warrior], at_risk: Sequence[Warrior]) -> list[str]:
    """Who may leave when these challenge an empty hill in turn. `at_risk` is weakest first."""
    losses, age = [], terms.retire_age
    if age and (retiring := [each.name for each in arrivals[: max(len(arrivals) - age + 1, 0)]]):
        losses.append(
            f"Each warrior that enters ages the others, and the hill retires them at {age}. "
            f"If all enter, that retires {len(retiring):,}: {listed(retiring)}."
        )
    evolved = [each.name for each in arrivals if each.origin is Origin.EVOLVED]
    if len(evolved) > terms.evolved_places(population=0):
        losses.append(
            f"Evolved warriors may hold only a fifth of the hill, so some may not stay: {listed(evolved)}."
        )
    retirement_makes_room = age is not None and age <= terms.places
    return losses if retirement_makes_room else losses + _crowding_losses(terms, len(arrivals), at_risk)


def _crowding_losses(terms: Terms, total: int, at_risk: Sequence[Warrior]) -> list[str]:
    """Until they have fought, only the worst case is known."""
    if (excess := total - terms.places) <= 0:
        return []
    weakest = [each.name for each in at_risk[:excess]]
    return [
        f"The hill has {terms.places:,} places for {total:,} warriors, "
        f"so up to {excess:,} will be pushed off or turned away."
        + (f" Its weakest now: {listed(weakest)}." if weakest else "")
    ]
