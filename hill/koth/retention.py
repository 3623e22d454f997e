"""Delete what a hill no longer needs. What a person sent to a hill stays for good.

prune() deletes old trials, and evolved warriors that changed nothing. delete_unused_evolved() deletes those
that did enter, some days after they left, with their matches and the standings that name them. One is kept
if it fought a person's warrior, took a person's place, or was there during a kill or a change of terms. So
the standings before and after each such step stay, with every match behind them.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import islice
from typing import Any, NamedTuple

from sqlalchemy import Select, and_, delete, exists, func, not_, or_, select
from sqlalchemy.orm import Session, aliased

from hill.koth.hills import lock_hill
from hill.rules.states import State
from hill.storage.database import Database
from hill.storage.models import Challenge, Hill, Job, Match, Origin, Program, Snapshot, Status, Usage, Warrior

CHALLENGES_PER_RUN = 200  # keeps the write short; at a run a minute, well above what one sender may add
STAYS_PER_RUN = 1000  # of each hill; at a run every ten minutes, twice what quotas let one sender add
STAYS_PER_WRITE = 50


class Stay(NamedTuple):
    """The stretch of a hill's history that depends on one evolved warrior."""

    warrior_id: int
    job_id: int
    start: int
    """The number of its own challenge."""
    end: int
    """The number of the first stored standings that no longer depend on it."""


def prune(database: Database, now: datetime) -> None:
    """Delete old trials, old evolved warriors that never entered, and quotas whose period is over."""
    cutoff = _keep_since(database, now)
    never_entered = and_(Challenge.is_by_evolver, Warrior.first_serial.is_(None))
    changed_the_hill = exists().where(
        Snapshot.hill_id == Challenge.hill_id, Snapshot.number == Challenge.number
    )
    with database.read() as session:
        candidates = session.execute(
            select(Challenge.warrior_id, Challenge.job_id)
            .join_from(Warrior, Challenge)
            .where(or_(Warrior.state == State.TRIAL, never_entered), Challenge.finished_at < cutoff)
            .where(~changed_the_hill, Challenge.hill_id.in_(_hills_to_prune(cutoff)))
            .limit(CHALLENGES_PER_RUN)
        ).all()
    with database.write() as session:
        delete_challenges(session, [row.warrior_id for row in candidates], [row.job_id for row in candidates])
        session.execute(delete(Usage).where(Usage.resets_at < now))


def delete_unused_evolved(database: Database, now: datetime) -> None:
    """Delete old evolved warriors that never fought a person's warrior."""
    cutoff = _keep_since(database, now)
    with database.read() as session:
        hill_ids = session.scalars(_hills_to_prune(cutoff)).all()
    for hill_id in hill_ids:
        with database.read() as session:
            stays = list(islice(_unused_evolved_warriors(session, hill_id, cutoff), STAYS_PER_RUN))
        for first in range(0, len(stays), STAYS_PER_WRITE):
            with database.write() as session:
                _delete_stays(session, hill_id, stays[first : first + STAYS_PER_WRITE])


def standings_were_deleted(session: Session, hill: Hill, number: int, before: Snapshot | None) -> bool:
    """Whether the standings after this challenge are gone, given the last stored ones up to it."""
    serial, stored_number = (before.serial, before.number) if before else (0, 0)
    if stored_number == number or serial == hill.last_serial:
        return False
    nothing_is_missing = exists().where(Snapshot.hill_id == hill.id, Snapshot.serial == serial + 1)
    not_by_evolver = exists().where(
        Challenge.hill_id == hill.id, Challenge.number == number, not_(Challenge.is_by_evolver)
    )
    return not session.scalar(select(or_(nothing_is_missing, not_by_evolver)))


def _unused_evolved_warriors(session: Session, hill_id: int, cutoff: datetime) -> Iterator[Stay]:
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
        .where(*on_hill, Challenge.is_by_evolver, last.is_not(None))
        .where(
            or_(Warrior.left_at < cutoff, Warrior.first_serial.is_(None) & (Challenge.finished_at < cutoff))
        )
        .order_by(Challenge.number)
    ).all()
    if not candidates:
        return
    steps = _sorted(session, select(Challenge.number).where(*on_hill, not_(Challenge.is_by_evolver)))
    others = Warrior.hill_id == hill_id, Warrior.origin != Origin.EVOLVED
    departures = _sorted(session, select(Warrior.last_serial).where(*others))
    stored = select(Snapshot.serial, Snapshot.number).where(Snapshot.hill_id == hill_id)
    numbers = dict(session.execute(stored.order_by(Snapshot.serial)).all())
    serials = list(numbers)
    for warrior_id, job_id, start, first_serial, last_serial in candidates:
        following = bisect_right(serials, last_serial)
        if following == len(serials) or _any_within(departures, first_serial - 1, last_serial):
            continue
        end = numbers[serials[following]]
        if not _any_within(steps, start, end):
            yield Stay(warrior_id, job_id, start, end)


def _sorted(session: Session, numbers: Select[int | None]) -> list[int]:
    return sorted(number for number in session.scalars(numbers) if number is not None)


def _any_within(ordered: Sequence[int], low: int, high: int) -> bool:
    return bisect_left(ordered, low) < bisect_right(ordered, high)


def _delete_stays(session: Session, hill_id: int, stays: Sequence[Stay]) -> None:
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


def _keep_since(database: Database, now: datetime) -> datetime:
    return now - timedelta(days=database.settings.keep_unranked_days)


def _hills_to_prune(cutoff: datetime) -> Select[int]:
    """All hills but those with an old running challenge, whose matches may name long-gone warriors."""
    old = aliased(Challenge)
    resuming = select(old.hill_id).where(old.status == Status.RUNNING, old.submitted_at < cutoff)
    return select(Hill.id).where(Hill.id.not_in(resuming))


def delete_challenges(session: Session, warrior_ids: Sequence[int], job_ids: Sequence[int]) -> None:
    # The warrior, its challenge and its matches go with the program.
    session.execute(delete(Program).where(Program.id.in_(warrior_ids)))
    session.execute(delete(Job).where(Job.id.in_(job_ids)))
