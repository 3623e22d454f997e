"""Hand each complete job back to its owner, once. Start at settle_complete_jobs()."""

import logging
from collections.abc import Sequence

from sqlalchemy import bindparam, select, update
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from hill.queue.jobs import SEE_THE_LOG, abandon, load_job
from hill.queue.leases import MAX_FAILURES
from hill.storage.database import Database
from hill.storage.models import Job
from worker.wiring import OWNERS

log = logging.getLogger(__name__)

COMPLETE = select(Job.id).where(Job.is_settled.is_(False), Job.matches_left == 0).order_by(Job.id)
MARK_SETTLED = (
    update(Job).where(Job.id == bindparam("job_id"), Job.is_settled.is_(False)).values(is_settled=True)
)


class SettledElsewhereError(Exception):
    """Rolls back the slower of two processes that settle one job."""


def settle_complete_jobs(database: Database, first: int | None = None) -> None:
    """Settle every complete job, starting with `first`. Any process may call this at any time."""
    if first is not None and not _settle(database, first):
        return  # it is still unsettled, so no other job's turn has come
    while True:
        with database.read() as session:
            job_ids = complete_jobs(session)
        # Settling one job can make it another's turn, so look again.
        if not sum(_settle(database, job_id) for job_id in job_ids):
            return


def complete_jobs(session: Session) -> Sequence[int]:
    return session.connection().scalars(COMPLETE).all()


def _settle(database: Database, job_id: int) -> bool:
    try:
        # Settling again gives the same outcome, and the next commit that waits for the disk takes this along.
        with database.write(redoable=True) as session:
            job = load_job(session, job_id)
            if job is None or job.is_settled or job.matches_left:
                return False
            if not OWNERS[job.owner](session, job):
                return False
            # Marked last, so that every transaction locks the owner's row before the job's.
            session.flush()
            if not session.connection().execute(MARK_SETTLED, {"job_id": job_id}).rowcount:
                raise SettledElsewhereError
    except SettledElsewhereError:
        return False
    except OperationalError:
        raise  # the database's fault, not the job's
    except Exception:
        log.exception("Job %d could not be settled", job_id)
        _count_failure(database, job_id)
        return False
    return True


def _count_failure(database: Database, job_id: int) -> None:
    with database.write() as session:
        counted = update(Job).where(Job.id == job_id).values(settling_failures=Job.settling_failures + 1)
        if session.scalar(counted.returning(Job.settling_failures)) == MAX_FAILURES:
            abandon(session, job_id, f"Its results could not be ranked. {SEE_THE_LOG}")
