"""Web and workers as separate processes, on real PostgreSQL and Redis."""

import json
from contextlib import closing

import httpx
import pytest
from sqlalchemy import func, select, text

from hill.settings import Settings
from hill.storage.database import Database
from hill.storage.models import Batch, Warrior, WorkerReport
from testbed.processes import running
from testbed.servers import PATIENCE_SECONDS, Server, wait_until
from tests.support.hills import bomber, fill, imp, make_hill, problems, send

READY = "taking work"
# Each batch is held until both workers have one, so that a quick worker cannot take them all.
MEET = """
import time, worker.loop as work, pathlib, os
fight = work.fight_matches
def meet(*arguments):
    folder = pathlib.Path({folder!r})
    (folder / f"{{os.getpid()}}.here").touch()
    while len(list(folder.glob("*.here"))) < 2:
        time.sleep(0.02)
    return fight(*arguments)
work.fight_matches = meet
"""
FIGHT_FOR_EVER = """
import time, worker.loop as work
def for_ever(*arguments):
    while True:
        arguments[-1](0)
        time.sleep(0.02)
work.fight_matches = for_ever
"""


@pytest.fixture
def database(postgres_url):
    with closing(Database(Settings(database_url=postgres_url))) as database:
        yield database


@pytest.fixture
def start(tmp_path, postgres_url, redis_server):
    usual = {"database_url": postgres_url, "broker_url": redis_server.url, "classic_hills": "none"}
    return lambda *arguments, **settings: running(tmp_path, *arguments, **usual | settings)


def refusal(starting):
    with starting as refused:
        assert refused.process.wait(PATIENCE_SECONDS) == 1
    assert "Traceback" not in refused.log.read_text()
    return refused.log.read_text()


def test_one_challenge_spreads_over_all_workers_and_no_password_is_logged(
    database, start, tmp_path, postgres, redis_server
):
    make_hill(database, rules="94nop", rounds=500)
    fill(database, [bomber(1), bomber(2)])
    options = {"prelude": MEET.format(folder=str(tmp_path)), "log_format": "json", "log_level": "debug"}
    with (
        start("web", "--port", 0) as web,
        start("worker", "--cores", 1, **options) as first,
        start("worker", "--cores", 1, **options) as second,
        httpx.Client(base_url=web.says(r"serving (\S+)")[1], timeout=60, trust_env=False) as http,
    ):
        server = Server(web.process, str(http.base_url), http, web.log)
        http.headers["X-Forwarded-For"] = "192.0.2.1"
        assert server.result(server.send("test", bomber(3)))["status"] == "done"
        http.headers["X-Forwarded-For"] = "192.0.2.2"
        server.result(server.send("test", bomber(4)))
        assert [each.stop() for each in (first, second, web)] == [0, 0, 0]

    with database.read() as session:
        fought = session.scalars(select(WorkerReport.matches_fought).where(WorkerReport.has_stopped)).all()
        senders = session.scalars(select(Warrior.submitter).order_by(Warrior.id.desc()).limit(2)).all()
    assert len(fought) == 2
    assert min(fought) > 0
    assert senders[0] == senders[1], "a forwarded address was believed without a trusted proxy"
    assert not problems(database)
    entries = [json.loads(line) for line in first.log.read_text().splitlines()]
    assert [entry["cores"] for entry in entries if READY in entry["message"]] == [1]
    for log in tmp_path.glob("*.log"):
        assert postgres.password not in log.read_text()
        assert redis_server.password not in log.read_text()


def test_a_worker_gives_its_work_back_and_leaves_when_the_schema_moves_on(database, start):
    make_hill(database)
    fill(database, [imp(1)])
    send(database, imp(2))

    def leased():
        with database.read() as session:
            return session.scalar(select(func.count(Batch.leased_until)))

    with start("worker", prelude=FIGHT_FOR_EVER) as worker:
        worker.says(READY)
        wait_until(leased)
        with database.write() as session:
            session.execute(text("UPDATE alembic_version SET version_num = 'of the future'"))
        assert worker.process.wait(PATIENCE_SECONDS) == 1
    assert "A newer version" in worker.log.read_text()
    assert not leased()


def test_a_worker_never_migrates(start, empty_postgres_url):
    assert "Run `corehill migrate`" in refusal(start("worker", database_url=empty_postgres_url))


def test_a_worker_with_a_wrong_simulator_takes_no_work(start):
    wrong = "import worker.known_battle as known; known.POSITION += 1"
    assert "takes no work" in refusal(start("worker", prelude=wrong))


def test_a_wrong_password_stops_a_process_and_names_its_setting(start, postgres, postgres_url, redis_server):
    for name, url, password in [
        ("broker_url", redis_server.url, redis_server.password),
        ("database_url", postgres_url, postgres.password),
    ]:
        said = refusal(start("web", "--port", 0, **{name: url.replace(password, "hunter2")}))
        assert f"COREHILL_{name.upper()}" in said
        assert "hunter2" not in said
