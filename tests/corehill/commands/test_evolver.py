"""The evolver as the child of a real server."""

import json
import os
import signal
import subprocess
import sys
from contextlib import closing

import pytest
from filelock import FileLock, Timeout
from sqlalchemy import select

from hill.settings import Settings
from hill.storage.database import Database
from hill.storage.models import Account
from testbed.servers import corehill, running_server, wait_until

# At the lowest priority a busy machine would starve the child, so it only writes down what it asked for.
HASTY_CHILD = """
import os, pathlib, sys
if "--child" in sys.orig_argv:
    from evolver.daemon import loop
    os.nice = lambda step: pathlib.Path(__file__).with_name("niceness").write_text(str(step))
    loop.TURN_SECONDS = loop.OPENING_VISIT_SECONDS = loop.CHORE_SECONDS = loop.REPORT_SECONDS = 0.2
    loop.OPENING_SECONDS = 3600
    loop.is_time_to_try = lambda ledger, now: not any(
        attempt.is_pending or attempt.outcome == "entered" for attempt in ledger.attempts
    )
"""
# A daemon that does not stop, with a busy process of its own that holds a lock for as long as it lives.
STUCK_CHILD = """
import multiprocessing, os, pathlib, signal, sys, time
def hold(folder, report):
    from filelock import FileLock
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    with FileLock(folder / "held"):
        (folder / "report").write_text(report)
        time.sleep(300)
def run(daemon):
    arguments = pathlib.Path(__file__).parent, f"{os.getpid()} {daemon._cores}"
    multiprocessing.get_context("spawn").Process(target=hold, args=arguments).start()
    time.sleep(300)
if "--child" in sys.orig_argv:
    from evolver.daemon import loop
    os.nice, loop.Daemon.run = lambda step: None, run
"""


def is_free(path):
    try:
        with FileLock(path, timeout=0):
            return True
    except Timeout:
        return False


def nano_report(server):
    return next(iter(server.http.get("/api/evolver").json().get("hills", [])), {"sent": []})


def test_it_enters_a_new_nano_hill_dies_with_the_server_and_resumes(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(HASTY_CHILD)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    lock = tmp_path / "evolver/lock"
    with running_server(tmp_path, classic_hills="nano", evolver=True) as server:
        [sent] = wait_until(
            lambda: [each for each in nano_report(server)["sent"] if each["outcome"] == "entered"]
        )
        assert [row["name"] for row in server.standings("nano") if row["origin"] == "evolved"] == [
            sent["name"]
        ]
        assert not is_free(lock)
        assert (tmp_path / "niceness").read_text() == "19"
        server.process.kill()
        wait_until(lambda: is_free(lock))
        assert "Traceback" not in server.log.read_text()
    generation = json.loads((tmp_path / "evolver/hills/run-nano.json").read_text())["generation"]
    with running_server(tmp_path, classic_hills="nano", evolver=True) as server:
        first = server.http.get("/api/evolver").json()["reported_at"]
        wait_until(lambda: server.http.get("/api/evolver").json()["reported_at"] != first)
        report = nano_report(server)
        assert report["generations"] >= generation
        assert (report["places"], report["sent"][0]) == (1, sent)
        server.process.terminate()
        server.process.wait()
        assert is_free(lock)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no process groups to end")
@pytest.mark.parametrize("killed", ["server", "daemon"])
def test_it_gets_its_cores_and_leaves_no_process_behind(tmp_path, monkeypatch, killed):
    (tmp_path / "sitecustomize.py").write_text(STUCK_CHILD)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    report = tmp_path / "report"
    with running_server(tmp_path, "--evolver-cores", "3", evolver=True) as server:
        daemon_id, cores = map(int, wait_until(lambda: report.exists() and report.read_text()).split())
        assert (cores, is_free(tmp_path / "held")) == (3, False)
        os.kill(daemon_id if killed == "daemon" else server.process.pid, signal.SIGKILL)
        wait_until(lambda: is_free(tmp_path / "held"))


def test_no_evolver_starts_none(tmp_path):
    with running_server(tmp_path, "--no-evolver", evolver=True) as server:
        assert "No evolver has reported" in server.http.get("/evolver").text
        server.process.terminate()
        server.process.wait()
    with closing(Database.open(Settings(data=tmp_path))) as database, database.read() as session:
        assert not session.scalars(select(Account)).all()


def test_a_wrong_url_is_explained(tmp_path):
    assert "is no server's address" in corehill("evolver", "--url", "nonsense", "--state", tmp_path).stderr


def test_numpy_is_not_loaded_before_the_command_limits_its_threads():
    script = "import sys, corehill.commands.evolver; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
