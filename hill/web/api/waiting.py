"""Hold a request until its challenge ends, on a thread that nobody else needs. Start at wait_for_end()."""

import threading
import time

from flask import Flask, current_app, request
from sqlalchemy import bindparam, select

from hill.storage.models import Challenge
from hill.storage.models.challenges import UNFINISHED
from hill.web.api.limits import GATED_THREADS
from hill.web.context import current_database

MAX_WAIT_SECONDS = 30  # half of what proxies commonly allow
# Another process may rank the challenge, so only the database can tell.
FIRST_LOOK_SECONDS, SLOWEST_LOOK_SECONDS = 0.02, 0.2
COUNTED = "corehill.counted"  # a key in a request's environment
STATUS = select(Challenge.status).where(Challenge.public_id == bindparam("public_id"))


class Load:
    """Counts the requests that this process is answering."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._requests = 0

    def enter(self) -> None:
        with self._lock:
            self._requests += 1
        request.environ[COUNTED] = True

    def leave(self, _error: BaseException | None = None) -> None:
        with self._lock:
            self._requests -= request.environ.pop(COUNTED, False)

    def gives_way(self) -> bool:
        """Whether this request must stop waiting. If so it no longer counts, so that no more go than need to.

        The server has eight threads beyond GATED_THREADS, and waiting never keeps one of those.
        """
        with self._lock:
            is_crowded = self._requests > GATED_THREADS
            if is_crowded:
                self._requests -= request.environ.pop(COUNTED, False)
            return is_crowded


def init_app(app: Flask) -> None:
    load = app.extensions["load"] = Load()
    app.before_request(load.enter)
    app.teardown_request(load.leave)


def wait_for_end(challenge_id: str, seconds: float) -> None:
    """Return when the challenge has ended, the time is up, or other requests need the thread."""
    deadline, pause = time.monotonic() + seconds, FIRST_LOOK_SECONDS
    while (left := deadline - time.monotonic()) > 0 and not current_app.extensions["load"].gives_way():
        with current_database().read() as session:
            if session.scalar(STATUS, {"public_id": challenge_id}) not in UNFINISHED:
                return
        time.sleep(min(pause, left))
        pause = min(1.5 * pause, SLOWEST_LOOK_SECONDS)
