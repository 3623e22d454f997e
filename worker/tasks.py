"""The Celery task and its thread pool, for both the embedded worker and workers behind Redis."""

import logging
from typing import Any

from celery import Celery

from hill.queue.broker import DRAIN_TASK
from worker.loop import Worker

log = logging.getLogger(__name__)


def new_controller(app: Celery, worker: Worker, **options: Any) -> Any:
    """Celery's WorkController, not yet started, with a thread for each of the worker's cores."""
    app.set_default()  # the thread pool looks its tasks up in the default app

    @app.task(name=DRAIN_TASK, shared=False)  # type: ignore[untyped-decorator]
    def drain() -> None:
        try:
            worker.drain()
        except Exception:  # Celery's own log line would quote the error, and so perhaps a user's data
            log.exception("The worker was interrupted, and will be woken again")

    return app.WorkController(
        pool_cls="threads",
        concurrency=worker.cores,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
        **options,
    )
