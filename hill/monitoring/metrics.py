"""Prometheus metrics that are read from the database, so that any web process reports the whole server."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import timedelta
from typing import Any, get_args

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import func, select

from hill.monitoring.status import HAS_FAILED, WorkerStatus, queue_status, worker_statuses
from hill.storage.database import Database
from hill.storage.models import Challenge, Job, Status
from hill.storage.models.base import utc_now

WORKER_STATES = get_args(WorkerStatus.model_fields["state"].annotation)


class ServerCollector(Collector):
    def __init__(self, database: Database) -> None:
        self.database = database

    def collect(self) -> Iterator[Metric]:
        now = utc_now()
        with self.database.read() as session:
            queue = queue_status(session, self.database.settings.stuck_seconds, now)
            workers = worker_statuses(session, now)
            by_status = session.execute(select(Challenge.status, func.count()).group_by(Challenge.status))
            challenges = dict.fromkeys(Status, 0) | dict(by_status.all())
            failed = session.scalar(
                select(func.count()).where(HAS_FAILED, Job.created_at > now - timedelta(days=1))
            )
        states = Counter(worker.state for worker in workers)
        batches = {"waiting": queue.waiting_batches, "leased": queue.leased_batches}
        yield _gauge("queue_stuck", "1 if matches wait and no worker fights.", queue.is_stuck)
        yield _gauge("queue_oldest_wait_seconds", "The age of the oldest batch.", queue.oldest_wait_seconds)
        yield _gauge("queue_matches", "Matches still to be fought.", queue.matches_left)
        yield _gauges("queue_batches", "Batches of matches in the queue.", "state", batches)
        yield _gauges("workers", "Worker processes.", "state", {each: states[each] for each in WORKER_STATES})
        yield _gauges("challenges", "Stored challenges.", "status", challenges)
        yield _gauge("failed_jobs", "Jobs of the last day that failed.", failed or 0)
        fought = CounterMetricFamily("corehill_worker_matches", "Matches fought.", labels=["worker"])
        for worker in workers:
            fought.add_metric([worker.name], worker.matches_fought)
        yield fought


def _gauge(name: str, meaning: str, value: float) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"corehill_{name}", meaning, value=value)


def _gauges(name: str, meaning: str, label: str, values: Mapping[Any, int]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"corehill_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([str(key)], value)
    return family
