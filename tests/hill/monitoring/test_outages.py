import errno
import logging
import shutil
from contextlib import closing

import pytest
import redis
from sqlalchemy import func, select, text

from hill.errors import StorageError
from hill.monitoring.disk import ROOM_BYTES, require_room
from hill.monitoring.logs import OUTAGE_REMINDER_SECONDS, OutageFilter, TextFormatter
from hill.settings import Settings
from hill.storage.database import Database
from hill.storage.models import ServerValue
from testbed.backends import free_port

log = logging.getLogger("hill.test")


def fill_the_disk():
    raise OSError(errno.ENOSPC, "No space left on device")


def ask_absent_postgresql():
    with closing(Database(Settings(database_url=f"postgresql://127.0.0.1:{free_port()}/none"))) as database:
        database.engine.connect()


def ask_absent_redis():
    redis.Redis("127.0.0.1", free_port(), retry=None).ping()


def log_failure_of(step):
    try:
        step()
    except Exception:
        log.exception("It failed")


@pytest.fixture
def clock(caplog):
    """A list whose last item is the time. The captured log is filtered by it."""
    times = [0]
    caplog.handler.setFormatter(TextFormatter())
    caplog.handler.addFilter(outages := OutageFilter(lambda: times[-1]))
    yield times
    caplog.handler.removeFilter(outages)


@pytest.mark.parametrize(
    ("outage", "step"),
    [("disk", fill_the_disk), ("database", ask_absent_postgresql), ("redis", ask_absent_redis)],
)
def test_an_outage_is_logged_once_a_minute_without_a_traceback(caplog, clock, outage, step):
    for now in (0, 1, 2, OUTAGE_REMINDER_SECONDS):
        clock.append(now)
        log_failure_of(step)
    first, second = caplog.text.splitlines()
    assert f"outage={outage} repeats=0 error=" in first
    assert f"outage={outage} repeats=2 error=" in second


@pytest.mark.both_databases
def test_a_fault_in_a_statement_keeps_every_traceback(caplog, clock, database):
    for _ in range(2):
        with database.read() as session:
            log_failure_of(lambda: session.execute(text("SELECT no_such_column")))
    assert caplog.text.count("It failed") == 2
    assert "Traceback" in caplog.text


def test_a_disk_without_room_fails_the_check_before_any_write_does(database, monkeypatch):
    require_room(database)
    nearly_full = shutil.disk_usage(database.settings.data)._replace(free=ROOM_BYTES - 1)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: nearly_full)
    with pytest.raises(StorageError, match="disk is full"):
        require_room(database)


@pytest.mark.both_databases
def test_the_check_after_a_failure_leaves_nothing_stored(database):
    database.disk_has_failed = True
    require_room(database)
    with database.read() as session:
        assert (database.disk_has_failed, session.scalar(select(func.count(ServerValue.name)))) == (False, 0)
