"""Forget the evolver's old contests with itself. Start at forget_evolved().

An evolved warrior that entered a hill is forgotten some days after it left, with its matches and the
standings that name it, unless somebody else met it: by challenging, by a kill or a change of terms, or
by losing a place. So the standings before and after each such step stay, with every match behind them.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

from sqlalchemy import Select, and_, delete, exists, func, or_, select
from sqlalchemy.orm import Session

from hill.database import Database
from hill.hills import lock_hill
from hill.models import Challenge, Hill, Match, Origin, Priority, Snapshot, Warrior
from hill.pruning import delete_challenges, hills_to_prune, keep_since

STAYS_PER_RUN = 1000  # of each hill; at a run every ten minutes, twice what quotas let one sender add
STAYS_PER_WRITE = 50

BY_EVOLVER = Challenge.priority == Priority.EVOLVER


class Stay(NamedTuple):
    """The stretch of a hill's history that depends on one evolved warrior."""

    warrior_id: int
    job_id: int
    start: int
    """The number of its own challenge."""
    end: int
    """The number of the first stored standings that no longer depend on it."""


def forget_evolved(database: Database, now: datetime) -> None:
    cutoff = keep_since(database, now)
    with database.read() as session:
        hill_ids = session.scalars(hills_to_prune(cutoff)).all()
    for hill_id in hill_ids:
        with database.read() as session:
            stays = list(islice(_unwitnessed_stays(session, hill_id, cutoff), STAYS_PER_RUN))
        for first in range(0, len(stays), STAYS_PER_WRITE):
            with database.write() as session:
                _forget(session, hill_id, stays[first : first + STAYS_PER_WRITE])


def is_forgotten(session: Session, hill: Hill, number: int, before: Snapshot | None) -> bool:
    """Whether the standings after this challenge are gone, given the last stored ones up to it."""
    serial, stored_number = (before.serial, before.number) if before else (0, 0)
    if stored_number == number or serial == hill.last_serial:
        return False
    nothing_is_missing = exists().where(Snapshot.hill_id == hill.id, Snapshot.serial == serial + 1)
    witnessed = exists().where(Challenge.hill_id == hill.id, Challenge.number == number, ~BY_EVOLVER)
    return not session.scalar(select(or_(nothing_is_missing, witnessed)))


def _unwitnessed_stays(session: Session, hill_id: int, cutoff: datetime) -> Iterator[Stay]:
    on_hill = Challenge.hill_id == hill_id, Challenge.number.is_not(None)
    own_snapshot = and_(Snapshot.hill_id == hill_id, Snapshot.number == Challenge.number)
    # One that did not enter has standings of its own if it made others leave.
    first, last = (
        func.coalesce(each, Snapshot.serial) for each in (Warrior.first_serial, Warrior.last_serial)
    )
    candidates: Sequence[Any] = session.execute(
        select(Challenge.warrior_id, Challenge.job_id, Challenge.number, first, last)
        .join_from(Challenge, Warrior)
        .outerjoin(Snapshot, own_snapshot)
        .where(*on_hill, BY_EVOLVER, last.is_not(None))
        .where(
            or_(Warrior.left_at < cutoff, Warrior.first_serial.is_(None) & (Challenge.finished_at < cutoff))
        )
        .order_by(Challenge.number)
    ).all()
    if not candidates:
        return
    steps = _sorted(session, select(Challenge.number).where(*on_hill, ~BY_EVOLVER))
    others = Warrior.hill_id == hill_id, Warrior.origin != Origin.EVOLVED
    farewells = _sorted(session, select(Warrior.last_serial).where(*others))
    stored = select(Snapshot.serial, Snapshot.number).where(Snapshot.hill_id == hill_id)
    numbers = dict(session.execute(stored.order_by(Snapshot.serial)).all())
    serials = list(numbers)
    for warrior_id, job_id, start, first_serial, last_serial in candidates:
        following = bisect_right(serials, last_serial)
        if following == len(serials) or _any_within(farewells, first_serial - 1, last_serial):
            continue
        end = numbers[serials[following]]
        if not _any_within(steps, start, end):
            yield Stay(warrior_id, job_id, start, end)


def _sorted(session: Session, numbers: Select[int | None]) -> list[int]:
    return sorted(number for number in session.scalars(numbers) if number is not None)


def _any_within(ordered: Sequence[int], low: int, high: int) -> bool:
    return bisect_left(ordered, low) < bisect_right(ordered, high)


def _forget(session: Session, hill_id: int, stays: Sequence[Stay]) -> None:
    lock_hill(session, hill_id)
    for _, _, start, end in stays:
        session.execute(
            delete(Snapshot).where(Snapshot.hill_id == hill_id, Snapshot.number.between(start, end - 1))
        )
        # No foreign key ties a melee to its entrants after the second.
        met_it = select(Challenge.job_id).where(
            Challenge.hill_id == hill_id, Challenge.number.between(start, end)
        )
        session.execute(delete(Match).where(Match.job_id.in_(met_it), Match.melee_entrants.is_not(None)))
    delete_challenges(session, [stay.warrior_id for stay in stays], [stay.job_id for stay in stays])
