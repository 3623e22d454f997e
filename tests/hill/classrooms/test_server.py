"""A class on a real server."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import httpx

from hill.classrooms import deadlines, results
from hill.classrooms.scoring import is_decided
from hill.storage.models.base import utc_now
from hill.tournaments import local
from hill.tournaments.judging import judge
from hill.tournaments.model import RuleSet, Setup
from testbed.servers import PATIENCE_SECONDS, running_server, wait_until
from tests.support.classrooms import csrf_token, open_class
from tests.support.hills import bomber

# Holds every entry until its deadline has passed, as a very long queue would.
SLOW_QUEUE = """
import time
from hill.classrooms import entries
from hill.storage.models.base import utc_now
hand_in = entries.hand_in
def held(database, classroom, *rest):
    time.sleep(max((classroom.deadline - utc_now()).total_seconds(), 0))
    return hand_in(database, classroom, *rest)
entries.hand_in = held
"""
# Lets three stages be fought, and never ends the fourth.
STUCK_WORKER = """
import itertools, time
import hill.queue.jobs as queue, worker.loop as work
queue.MAX_BATCH_MATCHES = 10
fight, calls = work.fight_matches, itertools.count()
work.fight_matches = lambda *arguments: fight(*arguments) if next(calls) < 3 else time.sleep(3600)
"""


def wait_for_final(lesson):
    def is_over():
        with lesson.database.read() as session:
            return is_decided(session, lesson.classroom)

    wait_until(is_over)


def test_120_students_at_one_address_enter_at_the_last_moment_and_all_count(database):
    lesson = open_class(database, 120, setup=Setup((RuleSet.named("nano", 2),)))
    together = threading.Barrier(
        120, lambda: lesson.do(deadlines.move_deadline, utc_now() + timedelta(seconds=10))
    )
    with running_server(database.settings.data, prelude=SLOW_QUEUE) as server:

        def attend(number):
            with httpx.Client(
                base_url=server.url, timeout=PATIENCE_SECONDS, trust_env=False, verify=False
            ) as http:
                token = {"csrf_token": csrf_token(http.get("/join").text)}
                http.post("/join", data=token | {"code": code, "student_id": f"{number:03}"})
                together.wait(PATIENCE_SECONDS)
                entry = token | {"source": bomber(number)}
                return http.post(f"{lesson.url}/me", data=entry, follow_redirects=True)

        code = lesson.classroom.join_code
        with ThreadPoolExecutor(120) as pool:
            receipts = list(pool.map(attend, range(1, 121)))
        assert all("Received in time" in each.text for each in receipts)
        assert len({each.url for each in receipts}) == 120
        lesson.confirm_newcomers()
        wait_for_final(lesson)
    assert [row["status"] for row in lesson.grades().values()] == ["ranked"] * 120


def test_a_server_killed_in_mid_final_finishes_it_with_the_same_result(database):
    lesson = open_class(database, 12, setup=Setup((RuleSet.named("nano", 10),), "knockout"))
    for number in range(1, 13):
        lesson.hand_in(f"{number:03}", bomber(number))
    lesson.do(deadlines.end_now)

    def is_under_way():
        with database.read() as session:
            done, total = results.final_progress(session, lesson.classroom)
        return 0 < done < total

    with running_server(database.settings.data, prelude=STUCK_WORKER):
        wait_until(is_under_way)
    with running_server(database.settings.data):
        wait_for_final(lesson)
    final = lesson.final()
    assert final.outcome == judge(final.tournament, local.play(final.tournament))
