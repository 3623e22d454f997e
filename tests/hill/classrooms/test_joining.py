"""Whose entry is it? The join code, personal links and shared computers, through the pages."""

import pytest

from hill.accounts.quotas import Quota
from hill.classrooms import joining, members
from hill.classrooms.roster_import import import_roster
from hill.tournaments.files.roster import Student
from tests.support.classrooms import agree, entered, fields_of, open_class, rows_by_id
from tests.support.hills import bomber, loser
from tests.support.routes import browser_of


def send(lesson, browser, source):
    return browser.post(f"{lesson.url}/me", data={"source": source})


def settle(lesson, teacher, **changes):
    """Send the form of newcomers, with all ticked who are not in dispute."""
    page = teacher.get(f"{lesson.url}/to-confirm").text
    fields = fields_of(page.replace("data-undisputed>", "checked>"), "/newcomers")
    for name, value in changes.items():
        fields[name] = value
    return teacher.post(f"{lesson.url}/newcomers", data=fields, follow_redirects=True)


@pytest.mark.both_databases
def test_a_classmate_with_the_code_neither_replaces_nor_reads_a_students_entry(database):
    lesson = entered(database, 3)
    teacher = browser_of(database, lesson.teacher)
    student = lesson.browser("001")
    impostor, desk = lesson.join("001")
    assert "Bomber" not in desk.text and lesson.member("001").pseudonym not in desk.text
    send(lesson, impostor, loser())
    assert "joined by the code with your ID" in student.get(f"{lesson.url}/me").text
    lesson.finish()
    for refused in (
        teacher.get(f"{lesson.url}/files/grades.csv"),
        teacher.post(f"{lesson.url}/release/results", follow_redirects=True),
    ):
        assert "no grades until you say whose work this is" in refused.text
    assert "Tick someone first" in settle(lesson, teacher).text  # one who is in dispute is not ticked
    question = settle(lesson, teacher, newcomer=lesson.newcomers()[0].id)
    assert "stops counting for Student 1 (001)" in question.text and "has a desk already" in question.text

    agree(teacher, settle(lesson, teacher, newcomer=lesson.newcomers()[0].id, remove=1))
    lesson.score()
    assert rows_by_id(teacher.get(f"{lesson.url}/files/grades.csv").data)["001"]["warrior"] == "Bomber 1"
    assert impostor.get(f"{lesson.url}/me").status_code == 404


@pytest.mark.parametrize("roster", [3, 0])
def test_a_room_works_at_once_and_is_confirmed_together(database, roster):
    lesson = open_class(database, roster, has_ladder=True)
    room = [lesson.join(f"00{number}", f"Student {number}")[0] for number in (1, 2, 3)]
    for number, browser in enumerate(room):
        send(lesson, browser, bomber(number + 1))
    lesson.score()
    assert all(each.pseudonym in room[0].get(f"{lesson.url}/ladder").text for each in lesson.newcomers())
    saved_link = (
        f"{lesson.url}/link?key={joining.token_of(lesson.newcomers()[0], room[0].application.secret_key)}"
    )
    lesson.finish()
    assert "Confirmed Student 1 (001)" in settle(lesson, browser_of(database, lesson.teacher)).text
    lesson.score()
    assert [row["status"] for row in lesson.grades().values()] == ["ranked"] * 3
    assert "Bomber 1" in room[0].get(f"{lesson.url}/me").text
    assert "Bomber 1" in browser_of(database).post(saved_link, follow_redirects=True).text


def test_the_mailed_link_outlives_a_join_by_code_and_can_vouch_for_it(database):
    lesson = open_class(database)
    link = f"{lesson.url}/link?key={lesson.token('001')}"
    browser = lesson.join("001")[0]
    send(lesson, browser, bomber(1))
    yes = {"newcomer": lesson.newcomers()[0].id}
    assert "Bomber 1" not in browser_of(database).post(link, data=yes, follow_redirects=True).text
    assert "handed in <b>Bomber 1" in browser.get(link).text
    assert "Bomber 1" in browser.post(link, data=yes, follow_redirects=True).text
    assert lesson.newcomers() == []


def test_a_teacher_who_tries_a_link_changes_nothing(database):
    lesson = open_class(database)
    teacher = browser_of(database, lesson.teacher)
    teacher.post(f"{lesson.url}/link?key={lesson.token('001')}")
    assert lesson.member("001").joined_at is None
    assert "sent as the work of Student 1" in send(lesson, teacher, loser()).text
    assert lesson.join("001")[1].status_code == 200


def test_what_came_through_a_replaced_link_counts_only_if_someone_vouches(database):
    lesson = entered(database, 3)
    teacher, thief = browser_of(database, lesson.teacher), lesson.browser("001")
    own = lesson.hand_in("001", bomber(7)).receipt
    stolen = send(lesson, thief, loser()).location
    seen = lesson.member("001").pseudonym
    agree(teacher, teacher.post(f"{lesson.page_of('001')}/link"))
    assert thief.get(f"{lesson.url}/me").status_code == thief.post(f"{stolen}/vouching").status_code == 404
    assert lesson.member("001").pseudonym != seen
    lesson.browser("001").post(f"{lesson.url}/receipts/{own}/vouching")
    lesson.finish()
    assert "entries in doubt (1)" in teacher.get(f"{lesson.url}/files/grades.csv").text
    assert "only your teacher" in lesson.browser("001").post(f"{stolen}/vouching", follow_redirects=True).text
    teacher.post(f"{stolen}/vouching", data={"disown": 1})
    lesson.score()
    assert rows_by_id(teacher.get(f"{lesson.url}/files/grades.csv").data)["001"]["warrior"] == "Bomber 7"


def test_a_desk_left_open_does_not_hand_in_as_the_next_student(database):
    lesson = open_class(database)
    computer = lesson.browser("001")
    left_open = fields_of(computer.get(f"{lesson.url}/me").text, "/me")
    left_open["source"] = bomber(1, "; my only copy")
    computer.post(f"{lesson.url}/link?key={lesson.token('002')}")
    refused = computer.post(f"{lesson.url}/me", data=left_open)
    assert (refused.status_code, "my only copy" in refused.text) == (409, True)
    assert "no entry yet" in computer.get(f"{lesson.url}/me").text


@pytest.mark.parametrize("way_out", ["/leave", "/link?key={}"])
def test_a_cookie_copied_before_leaving_stops_working(database, way_out):
    lesson = open_class(database)
    computer, phone, copy = lesson.browser("001"), lesson.browser("001"), browser_of(database)
    name = f"class-{lesson.key}"
    copy.set_cookie(name, computer.get_cookie(name).value)
    desk = copy.get(f"{lesson.url}/me")
    assert desk.status_code == 200 and lesson.token("001") not in desk.text
    computer.post(lesson.url + way_out.format(lesson.token("002")))
    assert [each.get(f"{lesson.url}/me").status_code for each in (copy, phone)] == [404, 200]


def test_wrong_codes_do_not_lock_out_a_right_one(database, monkeypatch):
    monkeypatch.setattr(joining, "WRONG_CODES", Quota("wrong join codes", 2))
    lesson, stranger = open_class(database), browser_of(database)
    answers = [stranger.post("/join", data={"code": f"WRONG{n}", "student_id": "1"}) for n in range(3)]
    assert [each.status_code for each in answers] == [404, 404, 429]
    assert lesson.join("001")[1].status_code == 200


def test_a_team_import_shows_a_newcomer_nothing(database):
    lesson = open_class(database, 0)
    newcomer = lesson.join("2", "Bob")[0]
    lesson.do(import_roster, [Student("1", "Ann", "Pair"), Student("2", "Bob", "pair")])
    receipt = send(lesson, lesson.browser("1"), bomber(1, "; our secret")).location
    assert "our secret" not in newcomer.get(f"{lesson.url}/me").text
    assert newcomer.get(receipt).status_code == 404
    lesson.confirm_newcomers()
    assert "our secret" in newcomer.get(receipt).text


def test_a_mistyped_id_can_be_corrected_at_every_step(database):
    lesson = open_class(database, 0)
    teacher, (student, desk) = browser_of(database, lesson.teacher), lesson.join("a1", "Zoë")
    send(lesson, student, bomber(1))
    student.post(f"{lesson.url}/me/id", data=fields_of(desk.text, "/id").to_dict() | {"student_id": "a2"})
    [newcomer] = lesson.newcomers()
    assert newcomer.student_id == "a2"
    settle(lesson, teacher, **{f"id-{newcomer.id}": "a3"})
    teacher.post(f"{lesson.page_of('a3')}/details", data={"student_id": "A4", "name": "Zoë"})
    assert "Bomber 1" in teacher.get(lesson.page_of("A4")).text
    lesson.do(members.add_student, Student("a5", "Al"))
    assert (
        "is that of Al"
        in teacher.post(f"{lesson.page_of('A4')}/details", data={"student_id": "A5", "name": "Zoë"}).text
    )


def test_joining_again_in_the_same_browser_offers_the_first_desk(database):
    lesson = open_class(database, 1)
    browser, _ = lesson.join("001")
    typed = {"code": lesson.classroom.join_code, "student_id": " 001"}
    assert "go back to your desk" in browser.post("/join", data=typed).text
    assert len(lesson.newcomers()) == 1
    assert browser.post("/join", data=typed | {"afresh": 1}).status_code == 303
    assert len(lesson.newcomers()) == 2


def test_a_first_name_is_no_dispute_and_a_waiting_entry_is_no_0(database):
    lesson = open_class(database, [Student("1", "Zoë Müller"), Student("2", "Ann Lee")])
    browser, desk = lesson.join("1", "zoe")
    browser.post(f"{lesson.url}/me", data=fields_of(desk.text, "/me").to_dict() | {"source": "jmp 0"})
    lesson.finish()
    teacher = browser_of(database, lesson.teacher)
    assert "data-undisputed>" in teacher.get(f"{lesson.url}/to-confirm").text
    overview = teacher.get(f"{lesson.url}/overview").text
    assert "and 1 by the code" in overview and "No entry, so the mark is 0 (1)" in overview
