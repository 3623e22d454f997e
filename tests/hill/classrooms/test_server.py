"""A class on a real server."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import httpx
from playwright.sync_api import expect

from hill.classrooms import deadlines, results
from hill.classrooms.scoring import is_decided
from hill.storage.models.base import utc_now
from hill.tournaments import local
from hill.tournaments.judging import judge
from hill.tournaments.model import RuleSet, Setup
from testbed.servers import PATIENCE_SECONDS, corehill, running_server, wait_until
from tests.support.classrooms import csrf_token, open_class, rows_by_id
from tests.support.hills import bomber, loser, redcode
from tests.support.routes import PASSWORD, make_account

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


def write(page, source):
    page.locator(".CodeMirror").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(source)


def download(page, label):
    with page.expect_download() as started:
        page.get_by_role("link", name=label, exact=True).click()
    return started.value.path()


def test_a_class_from_creation_to_the_grades_file(database, browser, page, tmp_path):
    make_account(database, "Teacher", operator=True)
    roster = tmp_path / "class.csv"
    roster.write_text(
        "Spring\nStudent ID;Name\n007;Ann Lee\n008;Bo Ström\n009;Cy Absent\n", encoding="utf-16"
    )
    patience = {"timeout": PATIENCE_SECONDS * 1000}
    page.set_default_timeout(patience["timeout"])
    page.on("dialog", lambda question: question.accept())
    with running_server(database.settings.data) as server, browser.new_context() as students:
        page.goto(f"{server.url}/classes")
        page.get_by_role("link", name="New tournament").click()
        page.get_by_label("Name").fill("Teacher")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.get_by_label("Title").fill("Systems")
        page.get_by_label("Time zone").select_option("America/New_York")
        page.get_by_label("Rounds in a match").fill("20")
        page.get_by_role("button", name="Create").click()
        expect(page.get_by_text("Only this computer can reach the server")).to_be_visible()
        code, commitment = (
            page.locator(f"[data-{name}]").inner_text() for name in ("join-code", "commitment")
        )

        page.get_by_role("link", name="Students", exact=True).click()
        page.get_by_label("Roster").set_input_files(roster)
        page.get_by_role("button", name="Import").click()
        links = rows_by_id(download(page, "Download the personal links").read_bytes())
        page.get_by_role("link", name="Opponents and marks").click()
        write(page, redcode("Duck", "dat 0, 0"))
        page.get_by_role("button", name="Add the warrior").click()
        page.get_by_label("Against").select_option("Duck")
        page.get_by_role("button", name="Add the threshold").click()

        student = students.new_page()
        student.set_default_timeout(patience["timeout"])
        student.on("dialog", lambda question: question.accept())
        student.goto(f"{server.url}/join")
        student.get_by_label("Join code").fill(code)
        student.get_by_label("Student ID").fill("008")
        student.get_by_role("button", name="Join").click()
        write(student, "jmp nowhere")
        student.get_by_role("button", name="Hand it in").click()
        expect(student.locator(".problems")).to_contain_text("nowhere", **patience)
        write(student, loser())
        student.get_by_role("button", name="Hand it in").click()
        student.get_by_role("button", name="Sign out").click()

        student.goto(links["007"]["link"])
        student.get_by_role("button", name="Continue as Ann Lee").click()
        write(student, redcode("Sitter", "jmp 0"))
        student.get_by_role("button", name="Practise").click()
        student.get_by_role("row", name="Duck 300.0").get_by_role("link", name="Watch").click()
        student.locator("[data-replay][data-turn]").wait_for()
        student.get_by_role("link", name="Your warrior").click()
        student.get_by_role("button", name="Hand it in").click()
        expect(student.get_by_text("Received in time")).to_be_visible(**patience)

        page.get_by_role("link", name="Overview").click()
        page.get_by_role("button", name="End it now").click()
        page.get_by_role("button", name="Release results").click()
        grades = rows_by_id(download(page, "Download the grades").read_bytes())
        student.get_by_role("link", name="Your warrior").click()
        expect(student.locator("[data-mark]")).to_have_text("110", **patience)
        page.get_by_role("link", name="See the results").click()
        bundle = download(page, "Bundle")

    marks = {key: (row["student"], float(row["mark"]), row["status"]) for key, row in grades.items()}
    assert marks["007"] == ("Ann Lee", 110, "ranked")
    assert marks["008"][0] == "Bo Ström" and grades["008"]["rank"] == "2"
    assert marks["009"] == ("Cy Absent", 0, "sent nothing")
    assert corehill("tournament", "reproduce", bundle, "--commitment", commitment).returncode == 0
