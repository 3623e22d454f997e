"""Deadlines, seeds, the final and its marks."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import func, select

from hill.classrooms import classrooms, deadlines, handouts, members
from hill.classrooms.final_matches import find_match
from hill.classrooms.jobs import FINAL, LADDER
from hill.classrooms.scoring import GRACE, LADDER_PAUSE, keep_score, outcome_of, scoring_of
from hill.classrooms.times import from_local
from hill.errors import BadWarriorError, ConflictError, ForbiddenError, InvalidError
from hill.queue.jobs import abandon
from hill.storage.models import Base, Job, Use
from hill.tournaments import local
from hill.tournaments.files import bundle, report, sheets
from hill.tournaments.files.roster import Student
from hill.tournaments.judging import judge
from hill.tournaments.model import Marking, RuleSet, Setup, Threshold
from tests.support.classrooms import NANO, entered, open_class, plan, queued_matches
from tests.support.hills import bomber, configure, loser, redcode, work_off
from tests.support.routes import browser_of, make_account
from worker.loop import Worker

SECOND = timedelta(seconds=1)


@pytest.mark.both_databases
@pytest.mark.parametrize("format_", ["round-robin", "knockout", "melee"])
def test_the_bundle_gives_the_servers_result_offline(database, format_):
    setup = Setup((NANO, RuleSet.named("tiny", 4)), format_, heat_size=3, heats_each=3)
    lesson = open_class(database, 7, setup=setup)
    for number in range(1, 6):
        lesson.hand_in(f"{number:03}", bomber(min(number, 4)))  # two are twins
    lesson.hand_in("006", bomber(6), rules="tiny")
    lesson.finish()
    final = lesson.final()
    stored = bundle.read(bundle.export(final.tournament, lesson.results(), final.outcome))
    fought = local.play(stored.tournament(), threads=1)
    assert stored.differences(fought, judge(stored.tournament(), fought)) == []
    assert len(final.outcome.ranking) == 6
    assert (lesson.grades()["007"]["mark"], lesson.grades()["007"]["status"]) == ("0", "sent nothing")

    twins = [lesson.member(each).pseudonym for each in ("005", "004")][: 1 if format_ == "melee" else 2]
    with database.read() as session:
        final_match = find_match(
            session, final, "melee/nano" if format_ == "melee" else "round-robin/nano", twins
        )
    assert set(twins) <= {warrior.name for warrior in final_match.warriors}


@pytest.mark.parametrize("format_", ["round-robin", "knockout", "melee"])
def test_files_read_in_parts_equal_those_of_the_whole(database, format_, monkeypatch):
    monkeypatch.setattr("hill.tournaments.round_robin.MATCHES_IN_A_PART", 12)
    monkeypatch.setattr("hill.classrooms.final_files.PARTS_AT_ONCE", 2)
    lesson = open_class(database, 7, setup=Setup((NANO, RuleSet.named("tiny", 4)), format_, 3, 3))
    for number in range(1, 8):
        lesson.hand_in(f"{number:03}", bomber(min(number, 6)), rules="tiny" if number == 2 else None)
    lesson.finish()
    final, teacher = lesson.final(), browser_of(database, lesson.teacher)
    whole = final.tournament, local.play(final.tournament, threads=1), final.outcome
    matches = teacher.get(f"{lesson.url}/files/matches.csv")
    assert "Content-Length" not in matches.headers
    assert matches.data == b"".join(sheets.stream_matches_csv(*whole))
    assert teacher.get(f"{lesson.url}/files/bundle.json").data == bundle.export(*whole)
    assert teacher.get(f"{lesson.url}/files/report.html").data == report.render("Systems", *whole, None)


def test_the_last_valid_entry_before_ones_own_deadline_counts(database):
    lesson = entered(database, uses_pseudonyms=False)
    deadline = lesson.classroom.deadline
    lesson.do_to("002", deadlines.extend, deadline + 60 * SECOND)
    lesson.hand_in("001", bomber(11), at=deadline)
    lesson.hand_in("001", bomber(12), at=deadline - SECOND)  # stored later, but it arrived earlier
    lesson.hand_in("001", bomber(13), at=deadline + SECOND)
    lesson.hand_in("002", bomber(14), at=deadline + SECOND)
    with pytest.raises(BadWarriorError):
        lesson.hand_in("003", "nonsense here")

    lesson.now = deadline + 30 * SECOND
    lesson.score()
    assert deadlines.published_seed(lesson.classroom) is None
    lesson.finish()
    assert [row["warrior"] for row in lesson.grades().values()] == [f"Bomber {n}" for n in (11, 14, 3, 4)]


def test_an_entry_that_arrived_in_time_counts_though_stored_after_the_final(database):
    lesson = entered(database, 2)
    lesson.do(members.add_student, Student("003", "Slow"))
    lesson.finish()
    seed = lesson.classroom.seed
    lesson.hand_in("003", bomber(3), at=lesson.classroom.deadline - SECOND)
    with pytest.raises(ConflictError):
        lesson.grades()
    lesson.score()
    assert (lesson.grades()["003"]["status"], lesson.classroom.seed) == ("ranked", seed)


def test_an_extension_past_the_seeds_release_draws_a_new_seed(database):
    lesson = entered(database, 2)
    lesson.do(members.add_student, Student("003", "Ill"))
    lesson.finish()
    first = lesson.classroom
    lesson.hand_in("003", bomber(3), at=first.deadline + SECOND)
    assert lesson.grades()["003"]["status"] == "late"
    lesson.do_to("003", deadlines.extend, first.deadline + 2 * SECOND)
    lesson.score()
    assert (lesson.grades()["003"]["status"], lesson.classroom.seed) == ("ranked", first.seed)

    lesson.do(classrooms.release, "results", True)
    lesson.do(classrooms.release, "sources", True)
    with pytest.raises(ConflictError, match="Withdraw the sources"):
        lesson.do_to("003", deadlines.extend, lesson.now + 60 * SECOND)
    lesson.do(classrooms.release, "sources", False)
    lesson.do_to("003", deadlines.extend, lesson.now + 60 * SECOND)
    reopened = lesson.classroom
    assert reopened.seed != first.seed
    assert (deadlines.published_seed(reopened), reopened.results_released) == (None, False)
    lesson.finish()
    assert lesson.final().tournament.seed == reopened.seed


def test_a_disqualification_rescores_without_fighting_and_is_on_record(database):
    roster = [Student(str(n), f"Student {n}", "Pair" if n < 2 else "") for n in range(5)]
    lesson = open_class(database, roster)
    for number in range(1, 5):
        lesson.hand_in(str(number), bomber(number))
    lesson.finish()
    before = lesson.grades()
    assert before["0"]["mark"] == before["1"]["mark"] != "0"

    lesson.do_to("1", members.disqualify, "Copied")
    keep_score(database, lesson.now)
    after = lesson.grades()
    assert [(after[n]["mark"], after[n]["status"]) for n in "01"] == [("0", "disqualified")] * 2
    assert sorted(float(after[n]["mark"]) for n in "234")[-1] == 100
    assert "Disqualified Student 0 (0), Student 1 (1): Copied" in lesson.trail()
    assert "Marks that changed" in lesson.trail()

    lesson.do_to("0", members.reinstate)
    lesson.do(classrooms.rescore)
    lesson.score()
    assert lesson.grades() == before


def test_thresholds_add_to_the_marks_for_rank(database):
    lesson = open_class(database, 2)
    lesson.add(redcode("Duck", "dat 0, 0"), Use.SECRET_OPPONENT)
    lesson.do(handouts.set_marking, Marking(10, 5, (Threshold("Duck", 300, 7),)))
    lesson.hand_in("001", redcode("Sitter", "jmp 0"))
    lesson.hand_in("002", redcode("Dead", "dat 1, 1"))
    assert lesson.practise("001", redcode("Sitter", "jmp 0")).tallies["Duck"] == [10, 0, 0]
    lesson.finish()
    assert [float(row["mark"]) for row in lesson.grades().values()] == [17, 5]


def test_a_failed_final_says_why_and_can_be_fought_again(database):
    lesson = entered(database)
    lesson.do(deadlines.end_now)
    lesson.now += GRACE
    keep_score(database, lesson.now)
    assert Worker(database).fight_next()
    with database.write() as session:
        abandon(session, session.scalar(select(Job.id).where(Job.matches_left > 0)), "Out of memory.")
    lesson.score()
    with database.read() as session:
        assert scoring_of(session, lesson.classroom, FINAL).error == "Out of memory."
    lesson.do(classrooms.rescore)
    lesson.score()
    assert len(lesson.final().outcome.ranking) == 4


def test_the_ladder_fights_only_a_new_entrys_matches(database):
    lesson = entered(database, 5, has_ladder=True)
    lesson.score()
    lesson.hand_in("001", loser())
    lesson.now += LADDER_PAUSE
    keep_score(database, lesson.now)
    assert queued_matches(database) == 4
    lesson.hand_in("002", bomber(9))  # must not keep this scoring from its end
    work_off(database)
    keep_score(database, lesson.now)
    with database.read() as session:
        ladder = outcome_of(scoring_of(session, lesson.classroom, LADDER))
    assert ladder.ranking[-1].entrant == lesson.member("001").pseudonym


def test_a_deadline_follows_daylight_saving_and_is_never_a_guess():
    def berlin(text):
        return from_local(datetime.fromisoformat(text), "Europe/Berlin")

    assert berlin("2027-03-27T12:00") == datetime(2027, 3, 27, 11, tzinfo=UTC)
    assert berlin("2027-03-28T12:00") == datetime(2027, 3, 28, 10, tzinfo=UTC)
    with pytest.raises(InvalidError, match="is skipped"):
        berlin("2027-03-28T02:30")
    with pytest.raises(InvalidError, match="comes twice"):
        berlin("2027-10-31T02:30")


def test_the_rules_stay_once_someone_has_entered(database):
    lesson = open_class(database)
    tiny = plan(Setup((RuleSet.named("tiny", 4),)), deadline=lesson.classroom.deadline)
    lesson.do(classrooms.change, tiny)
    assert lesson.practise("001", bomber(1)).rule_set == "tiny"
    lesson.hand_in("001", bomber(1))
    with pytest.raises(ConflictError):
        lesson.do(classrooms.change, replace(tiny, setup=Setup((NANO,))))


def test_a_copy_has_the_set_up_and_no_students(database):
    lesson = entered(database)
    lesson.add(redcode("Duck", "dat 0, 0"), Use.SECRET_OPPONENT)
    lesson.do(handouts.set_marking, Marking(10, 5, (Threshold("Duck", 300, 7),)))
    copy = classrooms.create(database, lesson.teacher, plan(), lesson.now, lesson.classroom)
    assert copy.setup == lesson.classroom.setup
    assert copy.seed != lesson.classroom.seed
    with database.read() as session:
        assert members.members_of(session, copy) == []
        assert handouts.handouts_of(session, copy)[-1].use == Use.SECRET_OPPONENT


@pytest.mark.both_databases
def test_deleting_in_mid_final_leaves_no_row(database):
    def rows():
        with database.read() as session:
            tables = Base.metadata.tables.items()
            return {name: session.scalar(select(func.count()).select_from(each)) for name, each in tables}

    teacher = make_account(database, "Teacher")
    before = rows()
    lesson = entered(database, teacher=teacher, has_ladder=True)
    lesson.practise("001", bomber(1))
    lesson.score()
    lesson.do(deadlines.end_now)
    keep_score(database, lesson.now + GRACE)
    assert queued_matches(database)
    lesson.do(classrooms.erase)
    assert rows() == before


def test_deleting_leaves_no_bytes_in_the_databases_files(database):
    def traces():
        return sum(file.read_bytes().count(b"Xyzzy") for file in database.settings.data.glob("corehill.db*"))

    lesson = open_class(database, [Student(f"Xyzzy{n}", f"Xyzzy {n}") for n in range(120)])
    for number in range(30):
        lesson.hand_in(f"Xyzzy{number}", bomber(number + 1, "; Xyzzy" * (1 + number * 30)))
    assert traces()
    browser_of(database, lesson.teacher).post(f"{lesson.url}/delete", data={"title": "Systems"})
    assert traces() == 0


def test_guests_are_limited_and_share_one_turn_in_the_queue(database):
    configure(database, guest_tournaments=2)
    guests = [make_account(database, name) for name in ("One", "Two")]
    with pytest.raises(InvalidError, match="rounds at most"):
        open_class(database, 0, guests[0], Setup((RuleSet.named("94x", 1000),)))
    lessons = [entered(database, 2, teacher=guest, has_ladder=True) for guest in guests]
    with pytest.raises(ConflictError, match="300 students"):
        lessons[0].do(members.enrol, [Student(str(number), "Name") for number in range(300)])
    with pytest.raises(ForbiddenError):
        open_class(database, 0, guests[0])
    open_class(database, 0)  # an operator still may
    keep_score(database, lessons[1].now)
    with database.read() as session:
        assert session.scalars(select(Job.submitter)).all() == ["guest classes: ladder"] * 2


def test_turning_pseudonyms_on_takes_the_names_off_the_ladder_at_once(database):
    lesson = entered(database, 2, has_ladder=True, uses_pseudonyms=False)
    lesson.score()
    lesson.do(classrooms.change, plan(has_ladder=True))
    with database.read() as session:
        assert outcome_of(scoring_of(session, lesson.classroom, LADDER)) is None
