"""Report a worker's status to the database, where the operator sees it. Start at reporting()."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from importlib.metadata import version

from sqlalchemy import delete
from sqlalchemy.exc import DBAPIError

from hill.errors import StorageError
from hill.monitoring.status import REPORT_SECONDS
from hill.periodic import repeating
from hill.storage.models import WorkerReport
from hill.storage.models.base import utc_now
from worker.loop import Worker

log = logging.getLogger(__name__)

KEEP_REPORTS = timedelta(days=1)


@contextmanager
def reporting(worker: Worker, check: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Report now, every few seconds, and on leaving. `check` runs at the same pace."""
    started_at = utc_now()

    def report(has_stopped: bool = False) -> None:
        try:
            check()
            _store(worker, started_at, has_stopped=has_stopped)
        except (DBAPIError, StorageError) as error:
            log.warning("This worker could not report: %s", error)

    report()  # before any work is taken
    try:
        with repeating("reporter", report, REPORT_SECONDS, stop_seconds=REPORT_SECONDS):
            yield
    finally:
        # In a thread, so that a dead database cannot keep the process from ending.
        last_report = threading.Thread(target=report, args=[True], daemon=True)
        last_report.start()
        last_report.join(REPORT_SECONDS)


def _store(worker: Worker, started_at: datetime, *, has_stopped: bool) -> None:
    now = utc_now()
    report = WorkerReport(
        name=worker.name,
        version=version("corehill"),
        cores=worker.cores,
        matches_fought=worker.matches_fought,
        started_at=started_at,
        reported_at=now,
        worked_at=worker.worked_at,
        has_stopped=has_stopped,
    )
    with worker.database.write(redoable=True) as session:
        session.merge(report)
        session.execute(delete(WorkerReport).where(WorkerReport.reported_at < now - KEEP_REPORTS))
