"""`corehill submit` and `standings` against a real server, and `corehill bench` with none."""

import re
import socket
import subprocess
import sys

import pytest
from click.testing import CliRunner

from corehill.cli import main
from testbed.servers import running_server
from tests.support.hills import bomber, imp, loser, redcode


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    for key in ("test", "other", "bench"):
        assert run("hill", "create", key, "--rules", "nano", "--data", data).exit_code == 0
    assert run("hill", "create", "single", "--rules", "nano", "--size", 1, "--data", data).exit_code == 0
    with running_server(data, default_hill="test") as server:
        yield server


@pytest.fixture
def file(tmp_path):
    def save(source, name="mine.red", encoding="utf-8"):
        (tmp_path / name).write_text(source, encoding)
        return tmp_path / name

    return save


def run(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)


def test_a_warrior_is_submitted_tried_and_replaced(server, file):
    env = {"COREHILL_URL": server.url}
    first = run("submit", file(loser()), env=env).stdout
    assert "Loser 0 challenges the test hill" in first
    trial = run("submit", file(imp(), encoding="utf-16"), "--trial", env=env).stdout
    assert " 71       0       0   300.0  Loser 0 by Test" in trial  # a sample, as Loser 0 is private
    assert "Imp 0 scores 300.0 and would enter at rank 1." in trial
    assert "Imp" not in run("standings", env=env).stdout

    warrior_id, secret = re.search(r"as warrior (\d+).*now: (\w+)", first, re.DOTALL).groups()
    replace = "submit", file(imp()), "--replace", warrior_id
    assert "is not yours" in run(*replace, env=env).stderr
    assert "Loser 0 by Test has left: killed." in run(*replace, "--password", secret, env=env).stdout
    assert run("standings", env=env).stdout == server.http.get("/api/hills/test/standings.txt").text
    assert "1,Loser 0,Test," in run("standings", "test", "--after", 1, "--format", "csv", env=env).stdout


def test_a_trial_says_who_would_leave_and_prints_the_note(server, file):
    server.result(server.send("single", loser()))
    trial = run("submit", file(imp()), "--hill", "single", "--trial", "--url", server.url).stdout
    assert "Loser 0 by Test would leave: " in trial
    report = server.http.get("/api" + re.search(r"/challenges/\S+", trial)[0]).json()
    assert trial.endswith(f"{report['note']}\n")


def test_the_header_picks_the_hill_and_a_token_signs_the_warrior(server, file):
    credentials = {"name": "Tester", "password": "long enough"}
    server.http.post("/api/accounts", json=credentials)
    token = server.http.post("/api/tokens", json=credentials).json()["token"]
    source = bomber(1).replace(";redcode", ";redcode-other")
    result = run("submit", file(source), "--url", server.url, env={"COREHILL_TOKEN": token})
    assert (result.exit_code, "secret" in result.output) == (0, False)
    assert server.standings("other")[0]["account"] == "Tester"


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        (redcode("Bad", "jmp nowhere"), [], "line 5: "),
        ("", [], "no instructions"),
        (";" * 3_000_000, [], "larger than"),
        (imp(), ["--hill", "none"], "Choose from test"),
        (imp(), ["--token", "wrong"], "revoked"),
        (imp(), ["--url", "localhost:8000"], "Write it like"),
    ],
    ids=range(6),
)
def test_a_refusal_is_explained_and_fails_the_command(server, file, source, options, words):
    result = run("submit", file(source), "--url", server.url, *options)
    assert (result.exit_code, result.stdout) == (1, "")
    assert words in result.stderr


def test_a_server_that_is_down_is_named():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = run("standings", "--url", f"http://127.0.0.1:{closed.getsockname()[1]}")
    assert (result.exit_code, "Cannot reach http://127.0.0.1" in result.stderr) == (1, True)


def test_bench_scores_as_a_hill_does(server, file, tmp_path):
    for number in range(3):
        server.result(server.send("bench", file(bomber(number, ";show source"), f"{number}.red").read_text()))
    file("jmp nowhere", "broken.red")
    mine = file(bomber(9).replace(";redcode", ";redcode-nano"))
    bench = run("bench", mine, tmp_path)
    trial = run("submit", mine, "--hill", "bench", "--trial", "--url", server.url)
    assert "Skipped broken.red" in bench.stderr
    figures = re.compile(r"^(?: +\d+){3} +\d+\.\d", re.MULTILINE)
    assert len(figures.findall(bench.stdout)) == 3
    assert figures.findall(bench.stdout) == figures.findall(trial.stdout)
    assert re.search(r"scores \S+", bench.stdout)[0] == re.search(r"scores \S+", trial.stdout)[0]


@pytest.mark.parametrize("arguments", [["--help"], ["standings"], ["submit", "-", "--trial"]])
def test_quick_commands_import_neither_simulator_nor_server(server, arguments, monkeypatch):
    monkeypatch.setenv("COREHILL_URL", server.url)
    command = [sys.executable, "-X", "importtime", "-m", "corehill", *arguments]
    result = subprocess.run(command, input=imp(), capture_output=True, text=True, check=True)
    imported = set(re.findall(r"\| +(\w+)$", result.stderr, re.MULTILINE))
    assert "click" in imported
    assert not imported & {"numba", "llvmlite", "numpy", "sqlalchemy", "flask"}
