"""Real processes, made to fail."""

import resource
import sqlite3
from contextlib import closing

from sqlalchemy import event, func, select

from hill.storage.database import SQLITE_FILE
from hill.storage.models import Challenge
from testbed.cluster import BACKLOG, WORKER_IS_READY, running_cluster
from testbed.servers import corehill, running_server, wait_until
from tests.faults import BACKEND_FAULTS, PROCESS_FAULTS, fault_run
from tests.support.hills import bomber, fill, imp, make_hill, names, problems, report, send

DIE_ON_TWO_LINERS = """
import os, signal, time
import worker.loop as work
from hill.rules.code import CELL

def fight_matches(under, programs, seats, *rest, fight=work.fight_matches):
    time.sleep(0.3)  # so that the other batch is under way too
    if len(programs[seats[0][0]].cells) == 2 * CELL.itemsize:
        os.kill(os.getpid(), signal.SIGKILL)
    time.sleep(0.3)
    return fight(under, programs, seats, *rest)

work.fight_matches = fight_matches
"""


def test_nothing_is_lost_in_a_short_fault_run(tmp_path):
    counts = fault_run(tmp_path, seed=1, challenges=26, per_fault=3)
    assert counts.keys() >= {*PROCESS_FAULTS, *BACKEND_FAULTS}
    assert counts["ranked"] == 26


def test_a_challenge_that_kills_every_worker_fails_visibly_and_takes_no_other_with_it(tmp_path):
    with running_cluster(tmp_path, lease_seconds=2) as cluster:
        database = cluster.database
        make_hill(database)
        fill(database, [imp(1)])
        cursed, behind = send(database, "mov 0, 1\ndat 0, 0"), send(database, imp(2))
        while cluster.scalar(BACKLOG):
            worker = cluster.start_worker(cores=2, prelude=DIE_ON_TWO_LINERS)
            worker.says(WORKER_IS_READY)
            wait_until(lambda: worker.process.poll() or not cluster.scalar(BACKLOG))  # noqa: B023
        assert "failed on 5 attempts" in report(database, cursed.challenge).error
        assert report(database, behind.challenge).entered
        assert (names(database), problems(database)) == (["Imp 1", "Imp 2"], [])


def test_a_server_that_cannot_write_says_so_and_carries_on_when_it_can(database):
    make_hill(database, size=5)
    data, accepted = database.settings.data, []
    with running_server(data, lease_seconds=2) as server:
        accepted.append(server.send("test", bomber(0)))
        server.result(accepted[0])
        limit = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        room = (data / f"{SQLITE_FILE}-wal").stat().st_size + 500_000
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (room, limit[1]))
        for number in range(1, 200):
            response = server.http.post("/api/hills/test/challenges", content=bomber(number))
            if response.status_code != 202:
                break
            accepted.append(response.json())
        assert (response.status_code, "disk" in response.json()["message"]) == (503, True)
        assert server.standings("test")

        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limit)
        accepted.append(server.send("test", bomber(number)))
        assert {server.result(each)["status"] for each in accepted} == {"done"}
    with database.read() as session:
        assert session.scalar(select(func.count(Challenge.id))) == len(accepted)
    with closing(sqlite3.connect(data / SQLITE_FILE)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert not problems(database)


def test_a_full_database_is_called_full(database, client):
    make_hill(database)
    event.listen(
        database.engine, "checkout", lambda connection, *_: connection.execute("PRAGMA max_page_count=1")
    )
    response = client.post("/api/hills/test/challenges", data=bomber(1, *["; a long comment"] * 1000))
    assert (response.status_code, "disk is full" in response.json["message"]) == (503, True)
    assert response.headers["Retry-After"]


def test_a_backup_that_does_not_fit_leaves_no_file(database, tmp_path):
    make_hill(database)
    fill(database, map(bomber, range(3)))
    (tmp_path / "backups").mkdir()
    result = corehill(
        *("backup", tmp_path / "backups" / "hill.backup", "--data", database.settings.data),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert (result.returncode, "Cannot write the backup" in result.stderr) == (1, True), result.stderr
    assert list((tmp_path / "backups").iterdir()) == []
