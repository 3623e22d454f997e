import signal
from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import func, select

from hill.koth.starters import starter_sources
from hill.storage.models import Batch, Challenge
from testbed.servers import corehill, running_server, wait_until
from tests.support.hills import bomber, challenge, imp, make_hill, problems, table


def test_a_new_server_ranks_starters_and_a_challenger_and_stops_cleanly(tmp_path):
    with running_server(tmp_path, classic_hills="nano") as server:
        assert server.http.get("/healthz").status_code == 200
        result = server.result(server.send("nano", bomber(1)))
        assert len(result["opponents"]) == len(starter_sources("nano")) > 0
        assert server.standings("nano")[result["rank"] - 1]["name"] == "Bomber 1"
        assert "Bomber 1" in server.http.get("/hills/nano").text
        assert "already running" in corehill("serve", "--data", tmp_path, "--port", 0).stderr
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(30) == 0
    assert "Traceback" not in server.log.read_text()
    assert (tmp_path / "corehill.db").stat().st_mode & 0o077 == 0


def test_twenty_at_once_leave_the_standings_of_one_by_one_in_the_recorded_order(database):
    make_hill(database, "together", size=8)
    make_hill(database, "in-turn", size=8)
    sources = [bomber(number) for number in range(20)]
    with running_server(database.settings.data) as server, ThreadPoolExecutor(20) as pool:
        accepted = list(pool.map(lambda source: server.send("together", source), sources))
        results = [server.result(each) for each in accepted]

    assert sorted(result["number"] for result in results) == list(range(1, 21))
    for result, source in sorted(zip(results, sources, strict=True), key=lambda pair: pair[0]["number"]):
        alone = challenge(database, source, "in-turn")
        assert (alone.rank, alone.score, len(alone.opponents)) == (
            result["rank"],
            result["score"],
            len(result["opponents"]),
        )
    together, in_turn = (
        [(row.name, row.score, row.age) for row in table(database, key)] for key in ("together", "in-turn")
    )
    assert together == in_turn
    assert not problems(database)


def test_a_challenge_killed_in_mid_fight_is_ranked_once_without_waiting_for_its_lease(database):
    make_hill(database)
    challenge(database, imp(1))

    def count(*conditions):
        with database.read() as session:
            return session.scalar(select(func.count()).where(*conditions))

    never_finish = "import time, worker.loop as work; work.fight_matches = lambda *_: time.sleep(3600)"
    with running_server(database.settings.data, prelude=never_finish, lease_seconds=3600) as server:
        accepted = server.send("test", imp(2))
        wait_until(lambda: count(Batch.leased_until.is_not(None)))
        server.process.kill()
    assert count(Challenge.finished_at.is_(None)) == 1

    with running_server(database.settings.data, lease_seconds=3600) as server:
        assert [opponent["ties"] for opponent in server.result(accepted)["opponents"]] == [142]
    assert [(row.name, row.age) for row in table(database)] == [("Imp 1", 2), ("Imp 2", 1)]
    assert not problems(database)


def test_import_works_beside_a_running_server(database, tmp_path):
    make_hill(database)
    for number in range(6):
        (tmp_path / f"{number}.red").write_text(bomber(number))
    with running_server(database.settings.data) as server:
        imported = corehill(
            "hill", "import", "test", *tmp_path.glob("*.red"), "--data", database.settings.data
        )
        assert imported.returncode == 0, imported.stderr
        assert len(server.standings("test")) == 6
    assert not problems(database)
