"""A large class's matches pass through the queue a few jobs at a time. The limits are made tiny here."""

from contextlib import closing

import pytest
from sqlalchemy import func, select

from hill.classrooms import classrooms, deadlines, results, scoring, stored_results
from hill.classrooms.scoring import GRACE, LADDER_PAUSE, keep_score
from hill.storage.database import Database
from hill.storage.models import HandIn, Match, Practice, ResultBlock
from hill.tournaments import local
from hill.tournaments.judging import judge
from tests.support.classrooms import entered, queued_matches
from tests.support.hills import bomber, work_off


@pytest.fixture(autouse=True)
def tiny_limits(monkeypatch):
    monkeypatch.setattr(stored_results, "JOB_MATCHES", 4)
    monkeypatch.setattr(stored_results, "BLOCKS_AT_ONCE", 2)
    monkeypatch.setattr(scoring, "QUEUED_MATCHES", 8)


def stored(database):
    with database.read() as session:
        return sum(map(len, session.scalars(select(ResultBlock.match_ids)))) // 8


def assert_as_offline(lesson):
    final = lesson.final()
    assert final.outcome == judge(final.tournament, local.play(final.tournament, threads=1))


@pytest.mark.both_databases
@pytest.mark.parametrize("processes", [1, 2])
def test_each_match_is_fought_once_and_the_queue_stays_short(database, processes):
    lesson = entered(database, 9)
    lesson.do(deadlines.end_now)
    with closing(Database(database.settings)) as other:
        for sweep in range(20):
            keep_score([database, other][sweep % processes], lesson.now + GRACE)
            assert queued_matches(database) <= 8
            if sweep == 1:
                with database.read() as session:
                    assert results.final_progress(session, lesson.classroom)[1] == (63, 55)[processes - 1]
            work_off(database)
    assert stored(database) == 63  # 36 in the round robin, and 27 against the three opponents
    assert_as_offline(lesson)


def test_a_job_larger_than_a_block_is_packed_in_parts(database, monkeypatch):
    lesson = entered(database, 2)
    lesson.do(deadlines.end_now)
    lesson.now += GRACE
    keep_score(database, lesson.now)
    monkeypatch.setattr(stored_results, "JOB_MATCHES", 1)
    lesson.score()
    with database.read() as session:
        assert [session.scalar(select(func.count(each.id))) for each in (ResultBlock, Match)] == [7, 0]
    assert_as_offline(lesson)


def test_a_ladder_keeps_what_it_needs_and_sheds_the_rest(database):
    lesson = entered(database, 5, has_ladder=True)
    lesson.score()
    for number in range(15):
        lesson.hand_in(f"{number % 5 + 1:03}", bomber(20 + number))
        lesson.now += LADDER_PAUSE
        keep_score(database, lesson.now)
        assert queued_matches(database) == 4
        lesson.score()
        assert 10 <= stored(database) <= 20


def test_a_deleted_classs_results_go_a_few_blocks_at_a_time(database):
    lesson = entered(database, 4)
    lesson.finish()
    kept = entered(database, 3, teacher=lesson.teacher)
    kept.finish()
    lesson.do(classrooms.erase)
    assert 12 < stored(database) < 30
    for _ in range(2):
        stored_results.sweep_blocks(database, lesson.now)
    assert stored(database) == 12
    assert_as_offline(kept)


def test_an_interrupted_deletion_leaves_what_counts_and_other_classes_alone(database, monkeypatch):
    monkeypatch.setattr(classrooms, "ROWS_AT_ONCE", 1)
    lesson = entered(database, 2)
    for each in (lesson, entered(database, 2, teacher=lesson.teacher)):
        each.practise("001", bomber(5))
        for number in (6, 7):
            each.hand_in("001", bomber(number))
    lesson.finish()
    before = lesson.grades()
    classrooms.erase_drafts(database, lesson.classroom)
    with database.read() as session:
        assert [session.scalar(select(func.count(each.id))) for each in (Practice, HandIn)] == [1, 2 + 4]
    assert lesson.grades() == before
