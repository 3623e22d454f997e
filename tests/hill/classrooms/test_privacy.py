"""Every route of the site, as each person around a class, before and after each release."""

import gzip
from collections import defaultdict

import pytest

from hill.classrooms import classrooms
from hill.storage.models import Use
from hill.tournaments.files.roster import Student
from hill.web.app import create_app
from tests.support.classrooms import fill_values, open_class
from tests.support.hills import redcode
from tests.support.routes import browser_of, make_account, walk
from tests.support.scene import MARKUP, build_scene

ROSTER = [
    Student("id-ann", "Ann Annsdottir", "Team Aardvark"),
    Student("id-bob", "Bob Bobsson", "Team Aardvark"),
    Student("id-cat", f"Cat Catsdottir {MARKUP}"),
]
OUTSIDERS = ["stranger", "another teacher", "operator", "another class's student"]
STAGES = ["open", "fought", "results", "sources", "both"]


def marked(who, number):
    """Its name and its comment show where its source is, and its constant where its assembled code is."""
    code = f"mov 2, <-9\njmp -1\ndat {number}, {number}"
    return redcode(f"warrior-of-{who}", code, f"; comment-of-{who} {MARKUP}")


def listed(number):
    return f"${number:6}, ${number:6}"


class World:
    def __init__(self, database, stage):
        scene = build_scene(database)
        self.database, self.app = database, create_app(database)
        self.accounts = {"another teacher": scene.owner, "operator": scene.operator, "teacher": scene.other}
        self.accounts["assistant"] = make_account(database, "Assistant")
        self.other_class = open_class(database, 1, scene.owner)
        self.lesson = lesson = open_class(
            database, ROSTER, scene.other, title="Hidden title", has_ladder=True
        )
        lesson.do(classrooms.set_assistant, "Assistant", True)
        lesson.add(marked("teacher", 31), Use.SECRET_OPPONENT)
        lesson.add(marked("archive", 32), Use.KNOWN)
        receipts = [lesson.hand_in("id-ann", marked("ann", 33)), lesson.hand_in("id-cat", marked("cat", 34))]
        runs = [lesson.practise("id-ann", marked("draft", 35))]
        lesson.score()
        if stage != "open":
            lesson.finish()
        if stage in ("results", "both"):
            lesson.do(classrooms.release, "results", True)
        if stage in ("sources", "both"):
            lesson.do(classrooms.release, "sources", True)

        ours = defaultdict(list)
        fill_values(ours, lesson, receipts, runs)
        labels = [lesson.member(each).pseudonym for each in ("id-ann", "id-cat")]
        matches = [{"stage": "round-robin", "entrant": labels}, {"stage": "opponents", "entrant": labels[:1]}]
        ours["?class_results.match"] = ours["?classes_api.final_replay"] = matches
        self.values = scene.values | ours

    def browser(self, role):
        if role == "another class's student":
            browser = self.other_class.browser("001", self.app)
            cookie = browser.get_cookie(f"class-{self.other_class.key}").value
            browser.set_cookie(f"class-{self.lesson.key}", cookie)
            return browser
        if role == "impostor":
            return self.lesson.join("id-bob", "Mallory", self.app)[0]
        if role.startswith("id-"):
            return self.lesson.browser(role, self.app)
        return browser_of(self.database, self.accounts.get(role), self.app)

    def walk(self, role, methods=("GET", "POST"), *, whole_site=False):
        """The status and the text of each answer, by method and address."""
        answers = {}

        def is_wanted(rule):
            return rule.endpoint != "join.leave" and (whole_site or "class_key" in rule.arguments)

        for method, url, response in walk(self.browser(role), self.values, methods, only=is_wanted):
            assert response.status_code < 500, (role, method, url)
            data = gzip.decompress(response.data) if response.data.startswith(b"\x1f\x8b") else response.data
            text = f"{response.headers}{data.decode(errors='replace')}"
            assert response.mimetype != "text/html" or "<script>alert" not in text, url
            answers[method, url] = response.status_code, text
        return answers


def shown(answers, *texts):
    return {text for text in texts for _, answer in answers.values() if text in answer}


def opened(answers, part):
    ours = ((url, status) for (_, url), (status, _) in answers.items() if "/classes/" in url)
    return any(status == 200 and part in url for url, status in ours)


@pytest.mark.parametrize("stage", STAGES)
def test_each_role_sees_what_is_released_to_it_and_no_more(database, stage):
    world = World(database, stage)
    lesson, classroom = world.lesson, world.lesson.classroom
    has_results, has_sources = stage in ("results", "both"), stage in ("sources", "both")
    seed = set() if stage == "open" else {classroom.seed}

    for role in OUTSIDERS:
        answers = world.walk(role)
        assert {status for status, _ in answers.values()} == {404}, role
        assert not shown(answers, "Hidden title"), role

    of_team = ["id-ann", "Annsdottir", "Aardvark", "warrior-of-ann", "comment-of-ann", lesson.token("id-ann")]
    of_staff = ["comment-of-teacher", "comment-of-archive", listed(32), classroom.join_code[4:] + "<"]
    answers = world.walk("id-cat", whole_site=stage in ("open", "both"))
    assert shown(answers, "comment-of-cat", "Catsdottir") == {"comment-of-cat", "Catsdottir"}
    assert not shown(answers, *of_team, *of_staff, "-of-draft", classroom.ladder_seed)
    assert shown(answers, classroom.seed) == seed
    assert bool(shown(answers, listed(33))) == has_sources
    assert bool(shown(answers, "data-mark")) == opened(answers, "/results") == has_results
    for part in ("/match", "bundle.json"):
        assert opened(answers, part) == (stage == "both")
    assert bool(shown(answers, listed(31))) == (stage == "both")  # in the bundle, as the teacher is told
    assert not any(opened(answers, part) for part in (".csv", "stage=opponents", "/practice/", "/students"))

    answers = world.walk("impostor", ["GET"])
    assert not shown(answers, *of_team, *of_staff, "-of-cat", listed(33), listed(34), lesson.token("id-bob"))
    assert not any(opened(answers, part) for part in ("/results", "/sources", "/receipts", "/files"))

    answers = world.walk("id-bob")
    assert shown(answers, "comment-of-ann")
    assert not shown(answers, "-of-cat", "Catsdottir", "id-cat", lesson.token("id-ann"), *of_staff)
    assert not shown(answers, "-of-draft")
    assert bool(shown(answers, listed(34))) == has_sources

    answers = world.walk("id-ann", ["GET"])
    watched = [text for (_, url), (status, text) in answers.items() if "/practice/" in url and status == 200]
    assert watched
    assert not any("-of-teacher" in text or "-of-archive" in text for text in watched)
    assert lesson.classroom.revision == classroom.revision  # no student's request changed the class

    for role in ("teacher", "assistant"):
        answers = world.walk(role, ["GET"])
        assert len(shown(answers, "comment-of-ann", "comment-of-cat", "comment-of-teacher")) == 3
        assert shown(answers, classroom.seed, classroom.ladder_seed) == seed
        assert opened(answers, "grades.csv") == (stage != "open")
        assert opened(answers, "/settings") == (role == "teacher")
        projector = answers["GET", f"{lesson.url}/projector"][1]
        assert "dottir" not in projector
        assert (lesson.member("id-cat").pseudonym in projector) == (has_results or stage == "open")

    answers = world.walk("assistant", ["POST"])
    allowed = {
        url.rpartition("/")[2] for (_, url), (status, _) in answers.items() if status not in (403, 404)
    }
    assert allowed == {"extension", "link", "newcomers", "vouching", "checks", "gradebook"}
