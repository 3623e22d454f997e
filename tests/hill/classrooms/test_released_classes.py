"""Classes that the first release stored open whole. That release wrote tests/released/classes."""

import csv
import gzip
import hashlib
import io
import json
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import select

from hill.classrooms import classrooms, members, practice, results
from hill.classrooms.jobs import LADDER
from hill.classrooms.scoring import GRACE, LADDER_PAUSE, keep_score, outcome_of, scoring_of
from hill.settings import Settings
from hill.spreadsheet import csv_text
from hill.storage.backups.restoring import restore
from hill.storage.backups.saving import back_up
from hill.storage.database import SQLITE_FILE, Database
from hill.storage.models import Classroom
from mars.score import DEFAULT_FORMULA
from tests.support.classrooms import Lesson, queued_matches
from tests.support.hills import loser, work_off
from tests.support.released import RELEASED, released_data_folder
from tests.support.routes import browser_of

ANSWERS = json.loads((RELEASED / "classes/answers.json").read_text())


@pytest.fixture(params=["its file", "restored into PostgreSQL"])
def lessons(request, tmp_path):
    url = request.getfixturevalue("empty_postgres_url") if "PostgreSQL" in request.param else None
    settings, backup = Settings(data=released_data_folder("classes", tmp_path)), io.BytesIO()
    if url:
        with closing(Database(settings)) as old:
            back_up(old, backup)
    with closing(Database.open(Settings(data=tmp_path, database_url=url))) as database:
        if url:
            restore(database, io.BytesIO(backup.getvalue()))
        with database.read() as session:
            stored = session.scalars(select(Classroom)).all()
        yield {each.title: Lesson(database, each, each.teacher) for each in stored}


def as_the_release_wrote_it(data, classroom):
    """It wrote no byte order mark, and put the pseudonym where the warrior's name now is."""
    header, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig")))
    for row in rows if classroom.uses_pseudonyms and "warrior" in header else ():
        row[header.index("warrior")] = row[header.index("warrior")] and row[header.index("entrant")]
    return csv_text([header, *rows]).encode()


def without_new_settings(bundle):
    """The release knew one score formula, and one way to place warriors."""
    content = json.loads(bundle)
    for rule_set in content["setup"]["rule_sets"]:
        assert (rule_set.pop("formula"), rule_set.pop("varies_placements")) == (DEFAULT_FORMULA, False)
    return json.dumps(content, indent=1).encode()


def without_debuggers_tables(replay):
    """The release recorded the core and the turns. The debugger's tables now follow them."""
    end = 4 + int.from_bytes(replay[:4], "little")
    facts = json.loads(replay[4:end])
    words = facts.pop("writes") + 4 * facts.pop("stores") + facts.pop("pspace_size") * len(facts["warriors"])
    del facts["origin_stride"], facts["pspace_owners"], facts["sources"]
    header = json.dumps(facts).encode()
    header += b" " * (len(header) % 2)
    return len(header).to_bytes(4, "little") + header + replay[end : len(replay) - 2 * words]


def assert_as_released(lesson, browser=None):
    browser = browser or browser_of(lesson.database, lesson.teacher)
    for url, digest in ANSWERS["sha256"][lesson.classroom.title].items():
        data = browser.get(url).data
        data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
        if url.startswith("/api/"):
            data = without_debuggers_tables(data)
        elif ".csv" in url:
            data = as_the_release_wrote_it(data, lesson.classroom)
        elif url.endswith("bundle.json"):
            data = without_new_settings(data)
        assert hashlib.sha256(data).hexdigest() == digest, url


def test_its_finals_give_the_same_files_and_replays_at_once(lessons):
    for title in ("round-robin", "melee", "knockout"):
        assert_as_released(lessons[title])


def test_its_finals_keep_their_marks_when_scored_again(lessons):
    for title in ("round-robin", "melee", "knockout"):
        lesson = lessons[title]
        lesson.do(classrooms.rescore)
        lesson.score()
        assert_as_released(lesson)
        assert "Marks that changed" not in lesson.trail().partition("fought again")[0]
        lesson.do_to("001", members.disqualify, "Copied")
        lesson.score()
        assert "Marks that changed: Student 1 (001)" in lesson.trail()


def test_who_came_by_the_code_is_set_apart_in_an_open_class_alone(tmp_path):
    folder = released_data_folder("classes", tmp_path)
    with closing(sqlite3.connect(folder / SQLITE_FILE)) as old, old:
        old.execute("UPDATE class_member SET is_self_declared = 1 WHERE student_id = '001'")
    with closing(Database.open(Settings(data=folder))) as database:
        with database.read() as session:
            lessons = {
                each.title: Lesson(database, each, each.teacher)
                for each in session.scalars(select(Classroom))
            }
        assert_as_released(lessons["knockout"])
        lesson = lessons["open"]
        [newcomer] = lesson.newcomers()
        assert (newcomer.id, newcomer.student_id) == (21, "001")  # its link holds this id
        teacher = browser_of(database, lesson.teacher)
        assert "No entry yet" in teacher.get(lesson.page_of("001")).text
        lesson.confirm_newcomers()
        assert "counts</span>" in teacher.get(lesson.page_of("001")).text


def test_its_unfinished_final_goes_on_to_the_same_result(lessons):
    lesson = lessons["unfinished"]
    with lesson.database.read() as session:
        assert list(results.final_progress(session, lesson.classroom)) == ANSWERS["progress"]
    lesson.now = lesson.classroom.deadline + GRACE
    lesson.score()
    assert_as_released(lesson)


def test_its_open_class_keeps_its_practice_and_ladder(lessons):
    lesson = lessons["open"]
    assert_as_released(lesson, lesson.browser("001"))
    work_off(lesson.database)
    with lesson.database.read() as session:
        for student_id, tallies in ANSWERS["practice"].items():
            assert practice.runs_of(session, lesson.member(student_id))[0].tallies == tallies
        ladder = scoring_of(session, lesson.classroom, LADDER)
        assert [[row.entrant, row.score] for row in outcome_of(ladder).ranking] == ANSWERS["ladder"]
    lesson.hand_in("001", loser())
    keep_score(lesson.database, ladder.finished_at + LADDER_PAUSE)
    assert queued_matches(lesson.database) == 3  # two of the four others are twins
