"""Builders for tests of hosted tournaments. Start at open_class()."""

import csv
import io
import re
import zipfile
from base64 import b64decode
from datetime import timedelta
from html import unescape
from html.parser import HTMLParser

from sqlalchemy import func, select
from werkzeug.datastructures import MultiDict

from hill.accounts.accounts import cookie_key
from hill.classrooms import (
    classrooms,
    deadlines,
    entries,
    final_files,
    handouts,
    joining,
    members,
    practice,
    results,
    vouching,
)
from hill.classrooms.jobs import FINAL
from hill.classrooms.roles import audit_trail, editing
from hill.classrooms.roster_import import import_roster
from hill.classrooms.scoring import GRACE, keep_score, load_results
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
            return session.scalar(
                select(Member).filter_by(classroom_id=self.id, student_id=student_id, is_listed=True)
            )

    def do(self, change, *arguments):
        with editing(self.database, self.id, self.teacher.name, self.now, agreed=True) as edit:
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
        self.now = max(self.now, utc_now())  # pages go by the real clock
        self.do(deadlines.end_now)
        self.now = max(self.now, self.classroom.last_deadline) + GRACE
        self.score()

    def final(self):
        with self.database.read() as session:
            return results.load_final(session, session.get(Classroom, self.id))

    def results(self):
        with self.database.read() as session:
            return load_results(session, self.classroom, FINAL, self.final().tournament)[0]

    def trail(self):
        with self.database.read() as session:
            return "\n".join(each.text for each in audit_trail(session, self.classroom, for_class=False))

    def join(self, student_id, name="", app=None):
        """A new browser that has come by the join code, and the page that it landed on."""
        browser, code = browser_of(self.database, app=app), self.classroom.join_code.lower()
        typed = {"code": f" {code[:4]}-{code[4:]}", "student_id": student_id, "name": name}
        return browser, browser.post("/join", data=typed, follow_redirects=True)

    def newcomers(self):
        with self.database.read() as session:
            return members.newcomers_of(session, self.classroom)

    def confirm_newcomers(self):
        def confirm(edit):
            waiting = members.newcomers_of(edit.session, edit.classroom)
            vouching.confirm_all(edit, waiting, [each.student_id for each in waiting])

        self.do(confirm)

    def page_of(self, student_id):
        return f"{self.url}/students/{self.member(student_id).id}"

    def grades(self):
        with self.database.read() as session:
            return rows_by_id(final_files.grades_csv(session, self.classroom, self.final()))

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
        lesson.do(import_roster, students)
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


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return data.getvalue()


def worksheet(names_and_groups):
    """Moodle's grading worksheet. Its students have the numbers 1, 2 and so on, and the IDs s1, s2."""
    header = (
        "Identifier,Full name,ID number,Email address,Status,Group,Grade,Maximum Grade,Grade can be changed"
    )
    rows = [
        f"Participant {n},{name},s{n},s{n}@example.org,Submitted for grading,{group},,100.00,Yes"
        for n, (name, group) in enumerate(names_and_groups, 1)
    ]
    return "\r\n".join([header, *rows]).encode("utf-8-sig")


def worksheet_marks(data):
    return {
        row["Full name"]: float(row["Grade"]) for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
    }


def fields_of(page, action=""):
    """What a browser would send of the first form whose action ends so, or that has none."""
    parser = _Forms()
    parser.feed(page)
    return next(fields for url, fields in parser.forms if (url.endswith(action) if action else not url))


def agree(browser, question):
    """Answer a page that asks "Are you sure?" with yes."""
    assert question.status_code == 409 and "Are you sure?" in question.text, question.text
    url = unescape(re.search(r'<main.*?<form[^>]* action="(.*?)"', question.text, re.DOTALL)[1])
    return browser.post(url, data=fields_of(question.text, url), follow_redirects=True)


class _Forms(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self.menu = [], None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        is_sent = "checked" in given or given.get("type") not in ("checkbox", "radio", "file")
        if tag == "form":
            self.forms.append((given.get("action", ""), MultiDict()))
        elif tag == "select":
            self.menu = given["name"]
        elif tag == "option" and "selected" in given:
            self.forms[-1][1].add(self.menu, given["value"])
        elif "data-base64" in given:  # as confirm.js does
            self.forms[-1][1].add(given["name"], (io.BytesIO(b64decode(given["data-base64"])), "file"))
        elif tag == "input" and "name" in given and is_sent:
            self.forms[-1][1].add(given["name"], given.get("value", ""))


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
