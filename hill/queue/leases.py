"""Lend batches to workers, and take each result exactly once. Start at claim_next()."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import Any

from sqlalchemy import Boolean, ColumnElement, and_, bindparam, delete, insert, or_, select, update
from sqlalchemy.orm import Session

from hill.queue.jobs import SEE_THE_LOG, Pairing, abandon
from hill.storage.database import NEW_WORK, Database
from hill.storage.models import Batch, Job, Match

log = logging.getLogger(__name__)

MAX_FAILURES = 5  # enough that a few unlucky crashes fail no sound job
SUSPECT_FAILURES = 2  # from here on a batch is fought alone, so that its crashes count against no other

MatchTallies = list[list[int]]


def _is_held(batch_id: object, attempt: object) -> ColumnElement[bool]:
    return and_(Batch.id == batch_id, Batch.attempt == attempt, Batch.leased_until.is_not(None))


WAITS = Batch.leased_until.is_(None)
FIRST_IN_LINE = select(Batch.id).where(WAITS).order_by(Batch.priority, Batch.turn, Batch.id).limit(1)
CLAIM = (
    update(Batch)
    .where(Batch.id == FIRST_IN_LINE.with_for_update(skip_locked=True).scalar_subquery(), WAITS)
    # A busy worker takes nothing while a suspect is first, so that it soon has room for it.
    .where(or_(bindparam("is_idle", type_=Boolean), Batch.failures < SUSPECT_FAILURES))
    .values(attempt=Batch.attempt + 1, worker=bindparam("claimant"), leased_until=bindparam("until"))
    .returning(Batch.id, Batch.attempt, Batch.job_id, Batch.pairings, Batch.failures)
)
DELETE_BATCH = delete(Batch).where(_is_held(bindparam("batch_id"), bindparam("claimed_attempt")))
STORE = insert(Match)
COUNT_DOWN = (
    update(Job)
    .where(Job.id == bindparam("job_id"))
    .values(matches_left=Job.matches_left - bindparam("fought"))
    .returning(Job.matches_left)
)


@dataclass(frozen=True, eq=False)
class Claim:
    batch_id: int
    attempt: int
    job_id: int
    pairings: list[Pairing]
    is_suspect: bool

    @property
    def still_holds(self) -> ColumnElement[bool]:
        return _is_held(self.batch_id, self.attempt)


def claim_next(session: Session, worker: str, until: datetime, *, is_idle: bool = True) -> Claim | None:
    """Lease the batch whose turn it is."""
    terms = {"claimant": worker, "until": until, "is_idle": is_idle}
    row = session.connection().execute(CLAIM, terms).one_or_none()
    if row is None:
        return None
    pairings = [Pairing(*pairing) for pairing in row.pairings]
    return Claim(row.id, row.attempt, row.job_id, pairings, row.failures >= SUSPECT_FAILURES)


def renew(session: Session, claims: Collection[Claim], until: datetime) -> set[int]:
    """Extend leases. Returns the batches that are still ours."""
    ours = or_(*(claim.still_holds for claim in claims))
    return set(session.scalars(update(Batch).where(ours).values(leased_until=until).returning(Batch.id)))


def store_results(session: Session, claim: Claim, results: Sequence[MatchTallies]) -> bool:
    """Store a whole batch, unless the claim has lapsed. Returns whether that completed the job."""
    connection = session.connection()
    if not connection.execute(
        DELETE_BATCH, {"batch_id": claim.batch_id, "claimed_attempt": claim.attempt}
    ).rowcount:
        return False
    rows = [_match_row(claim.job_id, *fought) for fought in zip(claim.pairings, results, strict=True)]
    for _, alike in groupby(rows, key=len):  # one statement takes rows with the same columns
        connection.execute(STORE, list(alike))
    left = connection.scalar(COUNT_DOWN, {"job_id": claim.job_id, "fought": len(rows)})
    return left == 0


def give_back(session: Session, claim: Claim) -> None:
    """Requeue the batch of a worker that is stopping, without counting a failure."""
    session.execute(update(Batch).where(claim.still_holds).values(worker=None, leased_until=None))


def record_failures(session: Session, batches: ColumnElement[bool]) -> None:
    """Requeue leased batches whose workers failed, and abandon the job of any that keeps failing."""
    failed = session.execute(
        update(Batch)
        .where(batches, Batch.leased_until.is_not(None))
        .values(worker=None, leased_until=None, failures=Batch.failures + 1)
        .returning(Batch.job_id, Batch.failures)
    ).all()
    for job_id, failures in failed:
        log.warning(
            "A batch of job %d was lost with its worker, or failed (%d of %d)", job_id, failures, MAX_FAILURES
        )
    for job_id in {job_id for job_id, failures in failed if failures >= MAX_FAILURES}:
        abandon(session, job_id, f"Its matches failed on {MAX_FAILURES} attempts. {SEE_THE_LOG}")
    if failed:
        session.info[NEW_WORK] = True


def expire_leases(database: Database, now: datetime) -> None:
    """Requeue the batches of workers that have fallen silent."""
    lapsed = Batch.leased_until < now
    with database.read() as session:
        if session.scalar(select(Batch.id).where(lapsed).limit(1)) is None:
            return
    with database.write() as session:
        record_failures(session, lapsed)


def _match_row(job_id: int, pairing: Pairing, tallies: MatchTallies) -> dict[str, Any]:
    wins, *ties, losses = tallies[0]
    melee = {"melee_entrants": pairing.entrants, "melee_tallies": tallies} if len(tallies) > 2 else {}
    return {
        "job_id": job_id,
        "first_id": pairing.entrants[0],
        "second_id": pairing.entrants[1],
        "position": pairing.position,
        "wins": wins,
        "ties": sum(ties),
        "losses": losses,
        **melee,
    }
