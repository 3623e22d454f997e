"""The queue, the workers and what failed, as an operator sees them. Start at status_of()."""

from datetime import datetime, timedelta
from typing import Any, Literal

from pydantic import BaseModel
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from hill.queue.jobs import SEE_THE_LOG
from hill.storage.models import Batch, Challenge, Hill, Job, WorkerReport

REPORT_SECONDS = 5  # how often a worker says that it is there
SILENT_AFTER = timedelta(seconds=6 * REPORT_SECONDS)
MAX_LISTED = 50
FAILURES_SHOWN_FOR = timedelta(days=7)
HAS_FAILED = Job.error.endswith(SEE_THE_LOG)


class QueueStatus(BaseModel):
    is_stuck: bool
    oldest_wait_seconds: float
    """How long the oldest unfinished batch of matches has been in the queue."""
    waiting_batches: int
    leased_batches: int
    matches_left: int


class WorkerStatus(BaseModel):
    name: str
    state: Literal["fighting", "idle", "silent", "stopped"]
    version: str
    cores: int
    matches_fought: int
    """Since it started."""
    started_at: datetime
    reported_at: datetime


class JobStatus(BaseModel):
    id: int
    owner: str
    """What the matches are for, such as a challenge or a tournament."""
    hill: str | None
    matches_total: int
    matches_left: int
    created_at: datetime
    error: str | None


class ServerStatus(BaseModel):
    queue: QueueStatus
    workers: list[WorkerStatus]
    jobs: list[JobStatus]
    """The first of the unfinished, by priority and age."""
    failed_jobs: list[JobStatus]
    """The latest that failed in the last seven days."""


def status_of(session: Session, stuck_seconds: float, now: datetime) -> ServerStatus:
    unfinished = _jobs().where(Job.is_settled.is_(False)).order_by(Job.priority, Job.id)
    failed = _jobs().where(HAS_FAILED, Job.created_at > now - FAILURES_SHOWN_FOR)
    return ServerStatus(
        queue=queue_status(session, stuck_seconds, now),
        workers=worker_statuses(session, now),
        jobs=[JobStatus(**row) for row in session.execute(unfinished).mappings()],
        failed_jobs=[JobStatus(**row) for row in session.execute(failed.order_by(Job.id.desc())).mappings()],
    )


def queue_status(session: Session, stuck_seconds: float, now: datetime) -> QueueStatus:
    """Measure the queue. It is stuck if matches wait and no worker makes progress, however short it is."""
    batches, leased, oldest = session.execute(
        select(func.count(Batch.id), func.count(Batch.leased_until), func.min(Batch.created_at))
    ).one()
    worked_at = session.scalar(select(func.max(WorkerReport.worked_at)))
    matches_left = session.scalar(select(func.sum(Job.matches_left)).where(Job.is_settled.is_(False)))
    still_since = max(oldest, worked_at or oldest) if oldest else now
    return QueueStatus(
        is_stuck=(now - still_since).total_seconds() > stuck_seconds,
        oldest_wait_seconds=(now - (oldest or now)).total_seconds(),
        waiting_batches=batches - leased,
        leased_batches=leased,
        matches_left=matches_left or 0,
    )


def worker_statuses(session: Session, now: datetime) -> list[WorkerStatus]:
    busy = set(session.scalars(select(Batch.worker).where(Batch.leased_until > now)))

    def state(report: WorkerReport) -> str:
        if report.has_stopped:
            return "stopped"
        if now - report.reported_at > SILENT_AFTER:
            return "silent"
        return "fighting" if report.name in busy else "idle"

    reports = session.scalars(select(WorkerReport).order_by(WorkerReport.has_stopped, WorkerReport.name))
    return [WorkerStatus.model_validate(vars(report) | {"state": state(report)}) for report in reports]


def _jobs() -> Select[*tuple[Any, ...]]:
    columns = (Job.id, Job.owner, Job.matches_total, Job.matches_left, Job.created_at, Job.error)
    return (
        select(*columns, Hill.key.label("hill"))
        .outerjoin_from(Job, Challenge)
        .outerjoin(Hill, Hill.id == Challenge.hill_id)
        .limit(MAX_LISTED)
    )
