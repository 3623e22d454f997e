"""Limit how many checks, duels, exports, replays and trials run at once, to leave threads free."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Literal

from flask import Flask, current_app

from hill.accounts.ownership import Identity
from hill.accounts.quotas import Quota, spend
from hill.errors import TryLaterError
from hill.storage.models.base import utc_now
from hill.web.context import current_database

Work = Literal["checks", "duels", "exports", "replays", "trials"]

ROOM: dict[Work, int] = {"checks": 4, "duels": 4, "exports": 2, "replays": 4, "trials": 6}
"""The web threads that each kind may hold: one at work, and the others in line."""
GATED_THREADS = sum(ROOM.values())
PATIENCE_SECONDS = 5


class Gate:
    """Lets one request work at a time and a few wait. It refuses the rest at once."""

    def __init__(self, work: Work) -> None:
        self.work = work
        self._room = threading.Semaphore(ROOM[work])
        self._turn = threading.Semaphore()

    @contextmanager
    def turn(self) -> Iterator[None]:
        with ExitStack() as held:
            for semaphore, patience in ((self._room, 0), (self._turn, PATIENCE_SECONDS)):
                if not semaphore.acquire(timeout=patience):
                    raise TryLaterError(f"The server is busy with other {self.work}.", 1)
                held.callback(semaphore.release)
            yield


def init_app(app: Flask) -> None:
    app.extensions["gates"] = {work: Gate(work) for work in ROOM}


def gate(work: Work) -> Gate:
    found: Gate = current_app.extensions["gates"][work]
    return found


@contextmanager
def rationed(work: Work, per_hour: int, identity: Identity) -> Iterator[None]:
    """Wait for a turn at the gate, and count it against the sender's hourly quota."""
    with gate(work).turn():
        # Counted inside the gate, so that a flood cannot queue up for the database's write lock.
        with current_database().write(redoable=True) as session:
            spend(session, Quota(work, per_hour), identity.submitter, utc_now())
        yield
