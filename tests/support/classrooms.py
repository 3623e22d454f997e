"""Builders for tests of hosted tournaments. Start at open_class()."""

import csv
import io
import re
from datetime import timedelta

from sqlalchemy import func, select

from hill.accounts.accounts import cookie_key
from hill.classrooms import classrooms, deadlines, entries, handouts, joining, members, practice, results
from hill.classrooms.roles import editing
from hill.classrooms.scoring import GRACE, keep_score
from hill.storage.models import Classroom, Job, Member, Use
from hill.storage.models.base import utc_now
from hill.tournaments.files.roster import Student
from hill.tournaments.model import RuleSet, Setup
from tests.support.hills import bomber, work_off
from tests.support.routes import browser_of, make_account

NANO = RuleSet.named("nano", 10)


class Lesson:
    """A class, with a clock that a test can move."""

    def __init__(self, database, classroom, teacher):
        self.database, self.id, self.key, self.teacher = database, classroom.id, classroom.key, teacher
        self.url, self.now = f"/classes/{classroom.key}", utc_now()

    @property
    def classroom(self):
        with self.database.read() as session:
            return session.get(Classroom, self.id)

    def member(self, student_id):
        with self.database.read() as session:
            return session.scalar(select(Member).filter_by(classroom_id=self.id, student_id=student_id))

    def do(self, change, *arguments):
        with editing(self.database, self.id, self.teacher.name, self.now) as edit:
            return change(edit, *arguments)

    def do_to(self, student_id, change, *arguments):
        member_id = self.member(student_id).id
        return self.do(lambda edit: change(edit, edit.session.get(Member, member_id), *arguments))

    def add(self, source, use=Use.OPPONENT):
        self.do(handouts.add_handout, handouts.assemble_where_possible(self.classroom.setup, source), use)

    def hand_in(self, student_id, source, at=None, rules=None):
        member = self.member(student_id)
        return entries.hand_in(self.database, self.classroom, member, source, rules, at or self.now)

    def practise(self, student_id, source):
        practice.practise(self.database, self.classroom, self.member(student_id), source, None, self.now)
        work_off(self.database)
        with self.database.read() as session:
            return practice.runs_of(session, self.member(student_id))[0]

    def score(self):
        for _ in range(8):  # a knockout takes a step for each level
            keep_score(self.database, self.now)
            work_off(self.database)

    def finish(self):
        self.do(deadlines.end_now)
        self.now = max(self.now, self.classroom.last_deadline) + GRACE
        self.score()

    def final(self):
        with self.database.read() as session:
            return results.load_final(session, session.get(Classroom, self.id))

    def grades(self):
        with self.database.read() as session:
            return rows_by_id(results.grades_csv(session, self.classroom, self.final()))

    def token(self, student_id):
        with self.database.write() as session:
            key = cookie_key(session)
        return joining.token_of(self.member(student_id), key)

    def browser(self, student_id, app=None):
        browser = browser_of(self.database, app=app)
        assert browser.post(f"{self.url}/link?key={self.token(student_id)}").status_code == 303
        return browser


def plan(setup=None, **choices):
    usual = {"title": "Systems", "instructions": "", "deadline": utc_now() + timedelta(hours=1)}
    choices = usual | {"time_zone": "Europe/Berlin", "has_ladder": False} | choices
    return classrooms.Plan(setup=setup or Setup((NANO,)), **choices)


def open_class(database, students=4, teacher=None, setup=None, **choices):
    """`students` is a roster, or a number: then the IDs are 001, 002 and so on."""
    teacher = teacher or make_account(database, "Teacher", operator=True)
    lesson = Lesson(
        database, classrooms.create(database, teacher, plan(setup, **choices), utc_now()), teacher
    )
    if isinstance(students, int):
        students = [Student(f"{number:03}", f"Student {number}") for number in range(1, students + 1)]
    if students:
        lesson.do(members.import_roster, students)
    return lesson


def entered(database, count=4, **choices):
    lesson = open_class(database, count, **choices)
    for number in range(1, count + 1):
        lesson.hand_in(f"{number:03}", bomber(number))
    return lesson


def queued_matches(database):
    with database.read() as session:
        return session.scalar(select(func.sum(Job.matches_left))) or 0


def rows_by_id(data):
    return {row["student_id"]: row for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig")))}


def csrf_token(page):
    return re.search(r'name="csrf-token" content="(.+?)"', page)[1]


def fill_values(values, lesson, receipts, runs):
    """What tests.support.routes.walk() needs for the class's routes."""
    with lesson.database.read() as session:
        values["member_id"] += [each.id for each in members.members_of(session, lesson.classroom)]
        values["handout_id"] += [each.id for each in handouts.handouts_of(session, lesson.classroom)[-3:]]
    values["class_key"].append(lesson.key)
    values["receipt"] += [each.receipt for each in receipts]
    values["practice_id"] += [each.id for each in runs]
    values["overview.what"] += ["results", "sources"]
    values["class_results.file"] += ["grades.csv", "ranking.csv", "matches.csv", "report.html", "bundle.json"]


def hosted_class(database, scene):
    """A part of tests/support/scene.py. Even with everything released, it is all secret from outsiders."""
    roster = [Student("private-id", "Private Student"), Student("2", "Private Classmate")]
    lesson = open_class(database, roster, scene.owner, title="Private class")
    receipts = [lesson.hand_in(each.id, bomber(90 + n, "; private-entry")) for n, each in enumerate(roster)]
    runs = [lesson.practise("2", bomber(92, "; private-entry"))]
    lesson.finish()
    lesson.do(classrooms.release, "results", True)
    lesson.do(classrooms.release, "sources", True)
    fill_values(scene.values, lesson, receipts, runs)
    scene.secrets += ["Private class", "private-id", "Private Student", "private-entry", "Bomber 90"]
    scene.secrets += [lesson.classroom.join_code, lesson.classroom.seed, lesson.member("2").pseudonym]
