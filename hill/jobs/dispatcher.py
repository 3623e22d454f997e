"""Wake workers when there is work, and recover whatever was dropped. Start at dispatching().

It is a plain loop outside Celery, and any number of processes may run one.
"""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial

from sqlalchemy import select

from hill.classes.scoring import keep_score
from hill.database import Database
from hill.forgetting import forget_evolved
from hill.jobs.broker import MAX_MESSAGES, Broker
from hill.jobs.claims import record_failures
from hill.jobs.queue import count_waiting
from hill.jobs.settling import complete_jobs, settle_complete_jobs
from hill.models import Batch
from hill.models.base import utc_now
from hill.pruning import prune

log = logging.getLogger(__name__)

SWEEP_SECONDS = 1  # also the longest that work queued by a process with no dispatcher goes unnoticed


def expire_leases(database: Database, now: datetime) -> None:
    lapsed = Batch.leased_until < now
    with database.read() as session:
        if session.scalar(select(Batch.id).where(lapsed).limit(1)) is None:
            return
    with database.write() as session:
        record_failures(session, lapsed)


CHORES: list[tuple[Callable[[Database, datetime], None], float]] = [
    (expire_leases, SWEEP_SECONDS),
    (keep_score, SWEEP_SECONDS),
    (prune, 60),
    (forget_evolved, 600),
]
"""Periodic jobs, and the seconds between their runs. Each is safe to run twice."""


@contextmanager
def dispatching(database: Database, broker: Broker) -> Iterator[None]:
    stopping = threading.Event()
    # Chores have their own thread, so that nobody's challenge waits while a large class is planned.
    threads = [
        threading.Thread(target=_dispatch, args=(database, broker, stopping), name="dispatcher", daemon=True),
        threading.Thread(target=_do_chores, args=(database, stopping), name="chores", daemon=True),
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stopping.set()
        database.new_work.set()
        for thread in threads:
            thread.join()


def _dispatch(database: Database, broker: Broker, stopping: threading.Event) -> None:
    while not stopping.is_set():
        database.new_work.clear()
        _survive(partial(_hand_out, database, broker))
        database.new_work.wait(SWEEP_SECONDS)


def _do_chores(database: Database, stopping: threading.Event) -> None:
    last_run = {chore: -math.inf for chore, _ in CHORES}
    while not stopping.is_set():
        for chore, seconds in CHORES:
            if time.monotonic() - last_run[chore] >= seconds:
                last_run[chore] = time.monotonic()
                _survive(partial(chore, database, utc_now()))
        stopping.wait(SWEEP_SECONDS)


def _hand_out(database: Database, broker: Broker) -> None:
    """One look serves both steps, so that this thread is out of the way when a worker starts."""
    with database.read() as session:
        waiting, complete = count_waiting(session, MAX_MESSAGES), complete_jobs(session)
    if waiting:
        _survive(partial(broker.wake, waiting))
    if complete:
        settle_complete_jobs(database)


def _survive(step: Callable[[], None]) -> None:
    try:
        step()
    except Exception:
        log.exception("A step of the dispatcher failed, and will be tried again")
