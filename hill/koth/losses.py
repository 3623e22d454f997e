"""Foresee which warriors an action would cost a hill, in sentences for require_agreement()."""

from collections.abc import Iterable, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

import mars
from hill.rules.assembling import stored_name
from hill.rules.states import ALIVE, State
from hill.rules.terms import Terms
from hill.rules.verdict import Contender, decide
from hill.storage.models import Hill, Resident, Snapshot, Warrior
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
        .order_by(Warrior.first_serial)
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
    """Who may leave when these challenge the hill, after those that are waiting. Twins do not count."""
    alive = Warrior.hill_id == hill.id, Warrior.state.in_(ALIVE)
    living = session.scalars(select(Warrior).where(*alive).order_by(Warrior.id)).all()
    known = {each.digest for each in living}
    arrivals: dict[str, str] = {}
    for warrior in warriors:
        if warrior.digest not in known:
            arrivals.setdefault(warrior.digest, stored_name(warrior.name))
    if not arrivals:
        return []
    residents = weakest_first(session, hill, living)
    waiting = [each.name for each in living if each.state is State.WAITING]
    ages = [(each.name, each.age) for each in residents]
    return arrival_losses(hill.terms, ages, [*waiting, *arrivals.values()], residents)


def weakest_first(session: Session, hill: Hill, warriors: Iterable[Warrior]) -> list[Warrior]:
    """Those of these warriors that are in the present standings, from the bottom up."""
    present = Snapshot.hill_id == hill.id, Snapshot.serial == hill.last_serial
    order = unpack_ids(session.scalar(select(Snapshot.warrior_ids).where(*present)) or b"").tolist()
    by_id = {each.id: each for each in warriors}
    return [by_id[each] for each in reversed(order) if each in by_id]


def arrival_losses(
    terms: Terms, ages: Sequence[tuple[str, int]], arrivals: Sequence[str], at_risk: Sequence[Warrior]
) -> list[str]:
    """Who may leave when these arrive in turn. Until they have fought, only the worst case is known.

    `ages` has the name and age of each warrior that is there before them. `at_risk` is weakest first.
    """
    losses = []
    if age := terms.retire_age:
        retiring = [name for name, age_now in ages if age_now + len(arrivals) >= age]
        retiring += arrivals[: max(len(arrivals) - age + 1, 0)]
        if retiring:
            losses.append(
                f"Each warrior that enters ages the others, and the hill retires them at {age}. "
                f"If all enter, that retires {len(retiring):,}: {listed(retiring)}."
            )
    total = len(ages) + len(arrivals)
    retirement_makes_room = terms.retire_age is not None and terms.retire_age <= terms.places
    if total > terms.places and not retirement_makes_room:
        excess = total - terms.places
        weakest = [each.name for each in at_risk[:excess]]
        losses.append(
            f"The hill has {terms.places:,} places for {total:,} warriors, "
            f"so up to {excess:,} will be pushed off or turned away."
            + (f" Its weakest now: {listed(weakest)}." if weakest else "")
        )
    return losses
