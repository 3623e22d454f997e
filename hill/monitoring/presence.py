"""Let the operator see a worker. Start at reporting()."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from importlib.metadata import version

from sqlalchemy import delete
from sqlalchemy.exc import DBAPIError

from hill.errors import StorageError
from hill.jobs.work import Worker
from hill.models import WorkerReport
from hill.models.base import utc_now

log = logging.getLogger(__name__)

REPORT_SECONDS = 5
SILENT_AFTER = timedelta(seconds=6 * REPORT_SECONDS)
FORGOTTEN_AFTER = timedelta(days=1)


@contextmanager
def reporting(worker: Worker, check: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Report now, every few seconds, and on leaving. `check` runs at the same pace."""
    started_at, leaving = utc_now(), threading.Event()

    def report() -> None:
        try:
            check()
            _store(worker, started_at, has_stopped=leaving.is_set())
        except (DBAPIError, StorageError) as error:
            log.warning("This worker could not report: %s", error)

    def repeat() -> None:
        while not leaving.wait(REPORT_SECONDS):
            report()
        report()

    report()
    thread = threading.Thread(target=repeat, name="reporter", daemon=True)
    thread.start()
    try:
        yield
    finally:
        leaving.set()
        thread.join(REPORT_SECONDS)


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
        session.execute(delete(WorkerReport).where(WorkerReport.reported_at < now - FORGOTTEN_AFTER))
