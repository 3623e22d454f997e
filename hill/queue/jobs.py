"""Put matches in the queue. Start at create_job() and add_matches()."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, case, delete, func, insert, select, update
from sqlalchemy.orm import Session

import mars
from hill.rules.fighting import MatchRules
from hill.storage.database import NEW_WORK
from hill.storage.models import Batch, Job
from hill.storage.rows import insert_now

BATCH_TURNS = 8 * 10**7  # if every round ran to a tie; in practice some tenths of a second
MAX_BATCH_MATCHES = 2000

SEE_THE_LOG = "The server's log says why."
"""Ends the error of a job that the server failed, as opposed to one that someone called off."""

JOB = select(Job).where(Job.id == bindparam("job_id"))
ADD_BATCHES = insert(Batch)
WAITING = select(Batch.id).where(Batch.leased_until.is_(None)).limit(bindparam("at_most"))
TURNS = (
    select(func.min(Batch.turn), func.max(case((Job.submitter == bindparam("submitter"), Batch.turn))))
    .join_from(Batch, Job)
    .where(Batch.priority == bindparam("priority"), Batch.leased_until.is_(None))
)


class Pairing(NamedTuple):
    """A match to be fought."""

    entrants: Sequence[int]
    """Two or more program ids. The same one twice is a self-fight."""
    position: int
    """pMARS's -F."""


MATCH_RULES = select(Job.rules, Job.rounds, Job.permute).where(Job.id == bindparam("job_id"))


def create_job(
    session: Session,
    owner: str,
    rules: mars.Rules,
    rounds: int,
    permute: bool,
    priority: int,
    submitter: str,
    pairings: Sequence[Pairing] = (),
) -> Job:
    """Queue a job. Without matches it is complete, so give them here or in the same transaction."""
    job = Job(
        owner=owner, rules=rules, rounds=rounds, permute=permute, priority=priority, submitter=submitter
    )
    job.matches_total = job.matches_left = len(pairings)
    insert_now(session, job)
    _insert_batches(session, job, pairings)
    return job


def load_job(session: Session, job_id: int) -> Job | None:
    """Load a job by id. A prepared statement is faster here than Session.get()."""
    return session.scalar(JOB, {"job_id": job_id})


def load_match_rules(session: Session, job_id: int) -> MatchRules | None:
    row = session.connection().execute(MATCH_RULES, {"job_id": job_id}).one_or_none()
    return MatchRules(*row) if row else None


def add_matches(session: Session, job: Job, pairings: Sequence[Pairing]) -> None:
    if pairings:
        _insert_batches(session, job, pairings)
        counts = {column: column + len(pairings) for column in (Job.matches_total, Job.matches_left)}
        session.execute(update(Job).where(Job.id == job.id).values(counts).values(is_settled=False))


def promote(session: Session, job: Job, priority: int) -> None:
    """Raise a job to the priority of someone who waits behind it."""
    if priority >= job.priority:
        return
    its_batches = Batch.job_id == job.id
    earliest = session.scalar(select(func.min(Batch.turn)).where(its_batches)) or 0
    shift = _next_turn(session, priority, job.submitter) - earliest
    session.execute(update(Batch).where(its_batches).values(priority=priority, turn=Batch.turn + shift))
    job.priority = priority


def abandon(session: Session, job_id: int, error: str) -> None:
    """Drop what is left of a job. Its owner is called back, and finds `job.error`."""
    session.execute(delete(Batch).where(Batch.job_id == job_id))
    session.execute(update(Job).where(Job.id == job_id).values(error=error, matches_left=0))
    session.info[NEW_WORK] = True


def count_waiting(session: Session, at_most: int) -> int:
    return len(session.connection().execute(WAITING, {"at_most": at_most}).all())


def fair_turn(present: int | None, own_last: int | None) -> int:
    """The turn for new work: the present one, or the next after its submitter's own waiting work."""
    return max(present or 0, 0 if own_last is None else own_last + 1)


def _next_turn(session: Session, priority: int, submitter: str) -> int:
    return fair_turn(
        *session.connection().execute(TURNS, {"priority": priority, "submitter": submitter}).one()
    )


def _insert_batches(session: Session, job: Job, pairings: Sequence[Pairing]) -> None:
    """Split matches into batches of even size, each of which takes one turn in the queue."""
    session.info[NEW_WORK] = True
    if not pairings:
        return
    match_turns = job.rounds * job.rules.max_cycles * len(pairings[0].entrants)
    per_batch = min(math.ceil(BATCH_TURNS / match_turns), MAX_BATCH_MATCHES)
    count = math.ceil(len(pairings) / per_batch)
    first_turn = _next_turn(session, job.priority, job.submitter)
    batches = [
        {
            "job_id": job.id,
            "priority": job.priority,
            "turn": first_turn + index,
            "pairings": pairings[index * len(pairings) // count : (index + 1) * len(pairings) // count],
        }
        for index in range(count)
    ]
    session.connection().execute(ADD_BATCHES, batches)
