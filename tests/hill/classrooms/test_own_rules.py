"""A class under a hill's rules, an option file's, or adjusted ones."""

import io
from dataclasses import replace

import pytest
from sqlalchemy import select, update

import mars
from hill.classrooms import handouts, practice
from hill.rules.terms import Terms
from hill.storage.models import Classroom, Hill
from hill.tournaments.model import RuleSet, Setup
from mars.rules import NAMED_RULES
from tests.support.classrooms import Lesson, fields_of, open_class
from tests.support.hills import redcode
from tests.support.routes import browser_of, make_account

OWN = b"-s 8191\r\n-p 200\r\n-l 20"
WHEN = {"title": "Own", "deadline": "2099-01-01T10:00"}


def send(browser, url, file=None, **typed):
    """Fill in the page's form, as far as it differs from how it came."""
    fields = fields_of(browser.get(url).text)
    for name, value in (WHEN | typed).items():
        fields.setlist(name, value if isinstance(value, list) else [value])
    if file:
        fields["option_file"] = (io.BytesIO(file[1]), file[0])
    return browser.post(url, data=fields, follow_redirects=True)


def newest(database, teacher):
    with database.read() as session:
        return Lesson(database, session.scalar(select(Classroom).order_by(Classroom.id.desc())), teacher)


@pytest.fixture
def guest(database):
    account = make_account(database, "Guest")
    return account, browser_of(database, account)


@pytest.mark.parametrize("data", [OWN, OWN.decode().encode("utf-16")])
def test_an_option_file_is_shown_kept_and_copied(database, guest, data):
    account, browser = guest
    page = send(browser, "/classes/new", ("Zoë's rules.opt", data), rules=["nano"])
    lesson = newest(database, account)
    setup, own = lesson.classroom.setup, mars.Rules(8191, max_processes=200, max_length=20)
    assert setup.rule_sets == (RuleSet.named("nano"), RuleSet("zoë-s-rules", own, 250))
    assert "8,191 cells, 20 lines, 200 processes" in page.text

    assert "Saved" in send(browser, f"{lesson.url}/settings", title="Renamed").text
    assert lesson.classroom.setup == setup and "Changed the rules" not in lesson.trail()
    send(browser, f"{lesson.url}/copy")
    copy = newest(database, account)
    assert copy.id != lesson.id and set(copy.classroom.setup.rule_sets) == set(setup.rule_sets)


def test_a_class_keeps_a_hills_rules_when_the_hill_changes(database, guest):
    account, browser = guest
    terms = replace(Terms.named("nano", rounds=7), sole_survivor=True)
    with database.write() as session:
        session.add_all(
            [Hill(key="nano", title="N", terms=terms), Hill(key="tiny", title="T", terms=Terms.named("tiny"))]
        )
    assert "hill/tiny" not in browser.get("/classes/new").text
    send(browser, "/classes/new", rules=["hill/nano"])
    lesson = newest(database, account)
    with database.write() as session:
        session.execute(update(Hill).values(terms=Terms.named("94")))
    assert "Saved" in send(browser, f"{lesson.url}/settings").text
    [kept] = lesson.classroom.setup.rule_sets
    assert (kept.name, kept.rules, kept.rounds) == ("nano-hill", terms.rules, 7)
    assert kept.outcome_scores().tolist() == [300, 0, 0]


def test_a_formula_holds_in_practice_and_in_the_final(database):
    teacher = make_account(database, "Teacher", operator=True)
    lesson, browser = open_class(database, 2, teacher), browser_of(database, teacher)
    send(browser, f"{lesson.url}/settings", core_size="90", formula="S")
    assert [(each.name, each.rules.core_size) for each in lesson.classroom.setup.rule_sets] == [
        ("nano-adjusted", 90)
    ]
    lesson.add(redcode("Sitter", "jmp 0"))
    lesson.practise("001", redcode("Mine", "jmp 0"))
    desk = lesson.browser("001").get(f"{lesson.url}/me").text
    assert "<b>200.0</b>" in desk and "scored by <code>S</code>" in desk
    for student_id in ("001", "002"):
        lesson.hand_in(student_id, redcode("Mine", f"jmp 0, {student_id}"))
    lesson.finish()
    assert [float(row["score"]) for row in lesson.grades().values()] == [200, 200]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-p 1000000", "10,000 processes at most"),
        ("-l 1000", "300 lines at most"),
        ("-c 9000000 -r 1", "500,000 cycles at most"),
        ("-s 50000 -c 1 -r 100000", "2,500 rounds at most"),
        ("-s 8191 -P", "1,562 rounds at most"),
        ("-@ other.opt", "were not taken"),
        ("mov 0, 1", "is not an option"),
        ("-= 0-S", "formula must give"),
    ],
)
def test_a_refused_file_is_explained_and_its_text_is_kept(guest, options, message):
    page = send(guest[1], "/classes/new", ("own.opt", options.encode()), rules=[])
    assert page.status_code in (400, 422) and message in page.text
    assert f"{options}</textarea>" in page.text and 'value="own.opt"' in page.text


@pytest.mark.parametrize("dialect", ["94", "88"])
@pytest.mark.parametrize(("cells", "length"), [(8191, 20), (101, 5), (13, 1)])
def test_any_rules_get_an_opponent(database, cells, length, dialect):
    rules = mars.Rules(cells, max_length=length, dialect=dialect)
    lesson = open_class(database, 1, setup=Setup((RuleSet("own", rules, 2),)))
    with database.read() as session:
        assert handouts.entries_for(session, lesson.classroom, handouts.OPPONENTS)


def test_an_operator_may_tick_every_classic_name_and_more(database):
    rule_sets = [RuleSet.named(name, 1) for name in NAMED_RULES]
    rule_sets += [RuleSet(f"own-{n}", mars.Rules(80 + n, 10, 8, 5), 1) for n in range(3)]
    lesson = open_class(database, 1, setup=Setup(tuple(rule_sets)))
    for _ in range(2):
        lesson.practise("001", redcode("Imp", "mov 0, 1"))
    with database.read() as session:
        assert len(practice.runs_of(session, lesson.member("001"))) == len(rule_sets)
