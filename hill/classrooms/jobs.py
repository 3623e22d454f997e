"""A class's matches in the shared queue. Start at queue_matches()."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

import mars
from hill.classrooms.limits import place_in_queue
from hill.queue.jobs import Pairing, create_job
from hill.storage.models import ClassJob, Classroom, Job, Program
from hill.storage.programs import store_program

FINAL, LADDER, PRACTICE = "final", "ladder", "practice"
PRACTICE_OWNER, SCORING_OWNER = "class practice", "class scoring"


class MatchList(NamedTuple):
    """The matches of one job."""

    key: str
    rules: mars.Rules
    rounds: int
    permute: bool
    warriors: Mapping[str, mars.Warrior]
    matches: Sequence[tuple[Sequence[str], int]]
    """Each one's warriors, by their keys above, and its position."""


def queue_matches(session: Session, classroom: Classroom, purpose: str, wanted: MatchList) -> Job:
    ids = {name: store_program(session, warrior) for name, warrior in wanted.warriors.items()}
    pairings = [Pairing([ids[name] for name in names], position) for names, position in wanted.matches]
    owner = PRACTICE_OWNER if purpose == PRACTICE else SCORING_OWNER
    priority, submitter = place_in_queue(classroom, purpose)
    job = create_job(
        session, owner, wanted.rules, wanted.rounds, wanted.permute, priority, submitter, pairings
    )
    programs = [(program_id, name) for name, program_id in ids.items()]
    session.add(
        ClassJob(job=job, classroom_id=classroom.id, purpose=purpose, stage_key=wanted.key, programs=programs)
    )
    return job


def jobs_of(session: Session, classroom: Classroom, purpose: str) -> list[ClassJob]:
    return list(session.scalars(select(ClassJob).filter_by(classroom_id=classroom.id, purpose=purpose)))


def drop_programs(session: Session, queued: ClassJob) -> None:
    """Delete a job's programs, and with them its rows in `match`."""
    session.execute(delete(Program).where(Program.id.in_([each for each, _ in queued.programs])))


def drop_jobs(session: Session, classroom: Classroom, purpose: str, *, only_settled: bool = False) -> None:
    for queued in jobs_of(session, classroom, purpose):
        if queued.job.is_settled or not only_settled:
            session.execute(delete(Job).where(Job.id == queued.job_id))
            drop_programs(session, queued)
            session.expunge(queued)
