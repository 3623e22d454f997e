"""The one task, the same for the embedded worker and for workers behind Redis."""

import logging

from celery import Celery

from hill.jobs.broker import DRAIN_TASK
from hill.jobs.work import Worker

log = logging.getLogger(__name__)


def register_tasks(app: Celery, worker: Worker) -> None:
    @app.task(name=DRAIN_TASK, shared=False)  # type: ignore[untyped-decorator]
    def drain() -> None:
        try:
            worker.drain()
        except Exception:  # Celery's own log line would quote the error, and so perhaps a user's data
            log.exception("The worker was interrupted, and will be woken again")
