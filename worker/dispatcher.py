"""Wake workers when there is work, and run the periodic chores. Start at dispatching().

It runs outside Celery, and any number of processes may run one.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from hill.periodic import repeating
from hill.queue.broker import MAX_MESSAGES, Broker
from hill.queue.jobs import count_waiting
from hill.storage.database import Database
from hill.storage.models.base import utc_now
from worker.settling import complete_jobs, settle_complete_jobs
from worker.wiring import CHORES, Chore

SWEEP_SECONDS = 1  # the longest that work queued by a process with no dispatcher goes unnoticed


@contextmanager
def dispatching(database: Database, broker: Broker) -> Iterator[None]:
    with ExitStack() as threads:
        hand_out = partial(_hand_out, database, broker)
        threads.enter_context(repeating("dispatcher", hand_out, SWEEP_SECONDS, wake=database.new_work))
        # Each chore has its own thread, so that nothing waits while a large class is planned.
        for chore, seconds in CHORES.items():
            threads.enter_context(repeating(chore.__name__, partial(_do, chore, database), seconds))
        yield


def _do(chore: Chore, database: Database) -> None:
    chore(database, utc_now())


def _hand_out(database: Database, broker: Broker) -> None:
    # One read serves both steps, so that this thread is out of the way when a worker starts.
    with database.read() as session:
        waiting, complete = count_waiting(session, MAX_MESSAGES), complete_jobs(session)
    try:
        if waiting:
            broker.wake(waiting)
    finally:  # settling needs no broker
        if complete:
            settle_complete_jobs(database)
