"""Classes that the first release stored open whole. That release wrote tests/released/classes."""

import gzip
import hashlib
import io
import json
from contextlib import closing

import pytest
from sqlalchemy import select

from hill.classrooms import practice, results
from hill.classrooms.jobs import LADDER
from hill.classrooms.scoring import GRACE, LADDER_PAUSE, keep_score, outcome_of, scoring_of
from hill.settings import Settings
from hill.storage.backups.restoring import restore
from hill.storage.backups.saving import back_up
from hill.storage.database import Database
from hill.storage.models import Classroom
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
            classrooms = session.scalars(select(Classroom)).all()
        yield {each.title: Lesson(database, each, each.teacher) for each in classrooms}


def assert_as_released(lesson, browser=None):
    browser = browser or browser_of(lesson.database, lesson.teacher)
    for url, digest in ANSWERS["sha256"][lesson.classroom.title].items():
        data = browser.get(url).data
        data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
        assert hashlib.sha256(data).hexdigest() == digest, url


def test_its_finals_give_the_same_files_and_replays_at_once(lessons):
    for title in ("round-robin", "melee", "knockout"):
        assert_as_released(lessons[title])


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
