"""The one task, the same for the embedded worker and for workers behind Redis."""

from celery import Celery

from hill.jobs.broker import DRAIN_TASK
from hill.jobs.work import Worker


def register_tasks(app: Celery, worker: Worker) -> None:
    @app.task(name=DRAIN_TASK, shared=False)  # type: ignore[untyped-decorator]
    def drain() -> None:
        worker.drain()
