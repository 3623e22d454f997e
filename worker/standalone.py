"""A worker as its own process, behind Redis. Start at work()."""

import logging
import signal

from celery.worker import state

from hill.errors import StorageError
from hill.queue.broker import Broker
from hill.storage.database import Database
from hill.storage.migrations import schema_problem
from worker.dispatcher import dispatching
from worker.known_battle import replay_known_battle
from worker.loop import Worker
from worker.status_reports import reporting
from worker.tasks import new_controller

log = logging.getLogger(__name__)


def work(database: Database, broker: Broker) -> None:
    """Returns after Ctrl-C or SIGTERM. Raises if the database is, or becomes, of another version."""
    if problem := schema_problem(database.engine):
        raise StorageError(problem)
    replay_known_battle()
    worker = Worker(database)
    problems: list[str] = []

    def stop(*_signal: object) -> None:
        worker.stopping.set()
        state.should_stop = 0  # the exit status at which Celery's loops end

    def stop_if_migrated() -> None:
        if problem := schema_problem(database.engine):
            problems.append(problem)
            stop()

    ready = {"fields": {"worker": worker.name, "cores": worker.cores}}
    controller = new_controller(
        broker.app,
        worker,
        hostname=worker.name,
        ready_callback=lambda _consumer: log.info("The worker is taking work", extra=ready),
    )
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, stop)
    # With a dispatcher here, the work that a ranking queues wakes the other workers at once.
    with reporting(worker, stop_if_migrated), worker.heartbeat(), dispatching(database, broker):
        controller.start()
    if problems:
        raise StorageError(problems[0])
    if controller.exitcode:
        raise StorageError("The worker lost its broker for good. Start it again.")
