"""Run the evolver beside a server, as a child process. Start at evolving()."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from corehill.evolver_common import SHUTDOWN_SECONDS, check_world
from hill.accounts.evolver import enrol
from hill.accounts.passwords import new_secret
from hill.settings import ENV_PREFIX, Settings
from hill.storage.database import Database

WATCH_SECONDS = 1
RESTART_SECONDS = 60
CHILDS_SETTINGS = ("evolver_world", "evolver_cores", "evolver_patience_minutes", "log_format", "log_level")

logger = logging.getLogger(__name__)


@contextmanager
def evolving(database: Database) -> Iterator[None]:
    settings = database.settings
    if not settings.evolver:
        yield
        return
    check_world(settings)
    token = settings.evolver_token or new_secret()
    with database.write() as session:
        enrol(session, token)
    stop = threading.Event()
    supervisor = threading.Thread(
        target=_keep_running, args=[settings, token, stop], name="evolver", daemon=True
    )
    supervisor.start()
    try:
        yield
    finally:
        stop.set()
        supervisor.join()


def _keep_running(settings: Settings, token: str, stop: threading.Event) -> None:
    while not stop.is_set():
        with _start(settings, token) as child:
            while child.poll() is None and not stop.wait(WATCH_SECONDS):
                pass
            try:
                child.communicate(timeout=SHUTDOWN_SECONDS)  # closes its stdin, which ends it
            except subprocess.TimeoutExpired:
                child.kill()
        _end_process_group(child.pid)
        # A service manager signals the child too, so wait a moment before calling its end a crash.
        if stop.wait(SHUTDOWN_SECONDS):
            return
        logger.warning("The evolver ended with status %d. It starts again in a minute.", child.returncode)
        stop.wait(RESTART_SECONDS)


def _start(settings: Settings, token: str) -> "subprocess.Popen[bytes]":
    """Start the child with only the evolver's settings. The others would give it access to private source."""
    environment = {
        name: value for name, value in os.environ.items() if not name.upper().startswith(ENV_PREFIX)
    }
    given = settings.model_dump(include=set(CHILDS_SETTINGS), exclude_none=True) | {"evolver_token": token}
    environment |= {f"{ENV_PREFIX}{name.upper()}": str(value) for name, value in given.items()}
    options = ["--url", settings.local_url, "--state", str(settings.data / "evolver")]
    environment["no_proxy"] = "*"  # the token must not leave this machine
    # The folder that the server was started in may hold anyone's Python files. Unlike -P, this is inherited.
    environment["PYTHONSAFEPATH"] = "1"
    command = [sys.executable, "-m", "corehill", "evolver", "--child", *options]
    return subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, process_group=0)


def _end_process_group(leader_id: int) -> None:
    """A child that crashed or was killed could not end the processes that it breeds in."""
    if hasattr(os, "killpg"):
        with suppress(ProcessLookupError, PermissionError):  # none is left
            os.killpg(leader_id, signal.SIGKILL)
