"""The join code and personal links, through the pages."""

import io

from hill.classrooms import joining
from hill.tournaments.files.roster import Student
from hill.tournaments.model import RuleSet, Setup
from tests.support.classrooms import NANO, open_class, rows_by_id
from tests.support.hills import bomber
from tests.support.routes import browser_of


def join(lesson, student_id, name=""):
    browser, code = browser_of(lesson.database), lesson.classroom.join_code.lower()
    typed = {"code": f" {code[:4]}-{code[4:]}", "student_id": student_id, "name": name}
    return browser, browser.post("/join", data=typed, follow_redirects=True)


def test_the_code_opens_an_identity_once_and_only_from_the_roster(database):
    lesson = open_class(database)
    handed_out = f"{lesson.url}/link?key={lesson.token('001')}"
    browser, answer = join(lesson, "001", "Someone Else")
    assert "Student 1" in answer.text
    assert join(lesson, "001")[1].status_code == 409
    assert join(lesson, "1")[1].status_code == 422
    assert browser_of(database).get(handed_out).status_code == 404  # or an impostor would go unnoticed

    lesson.browser("002")
    assert join(lesson, "002")[1].status_code == 409

    lesson.do_to("001", joining.renew_link)
    assert browser.get(f"{lesson.url}/me").status_code == 404
    assert join(lesson, "001")[1].status_code == 409
    assert lesson.browser("001").get(f"{lesson.url}/me").status_code == 200


def test_without_a_roster_students_name_themselves(database):
    lesson = open_class(database, 0)
    assert join(lesson, "a7", "Ann Lee")[1].status_code == 200
    assert join(lesson, "A7", "Not Ann")[1].status_code == 409
    assert lesson.member("a7").name == "Ann Lee"


def test_a_team_mates_id_and_the_code_do_not_open_the_teams_entries(database):
    lesson = open_class(database, [Student("1", "Ann", "Pair"), Student("2", "Bob", "pair")])
    ann = lesson.browser("1")
    receipt = ann.post(f"{lesson.url}/me", data={"source": bomber(1, "; our secret")}).location
    bob, answer = join(lesson, "2")
    approval = f"{lesson.url}/team/{lesson.member('2').id}/approval"
    assert "our secret" not in answer.text
    assert bob.get(receipt).status_code == bob.post(approval).status_code == 404
    assert bob.post(f"{lesson.url}/me", data={"source": bomber(2)}).status_code == 403
    ann.post(approval)
    assert "our secret" in bob.get(receipt).text


def test_a_second_roster_keeps_links_and_a_broken_one_changes_nothing(database):
    lesson = open_class(database, 1)
    teacher = browser_of(database, lesson.teacher)

    def upload(text):
        file = io.BytesIO(text.encode("utf-16")), "class.csv"
        answer = teacher.post(f"{lesson.url}/roster", data={"roster": file}, follow_redirects=True)
        return answer.text, rows_by_id(teacher.get(f"{lesson.url}/links.csv").data)

    token = lesson.token("001")
    _, links = upload("Spring term\r\nStudent ID;Name\r\n001;Zoë Müller\r\n002;=1+1\r\n")
    assert links["001"]["link"].endswith(token)
    assert [row["name"] for row in links.values()] == ["Zoë Müller", "'=1+1"]
    page, unchanged = upload(f"ID,Name\n003,Fine\n004,{'x' * 200}\n")
    assert "Nothing was imported" in page
    assert unchanged == links


def test_an_impostor_who_came_first_learns_neither_the_teams_code_nor_its_pseudonym(database):
    lesson = open_class(database, [Student("1", "Ann", "Pair"), Student("2", "Bob", "Pair")])
    impostor, answer = join(lesson, "2")
    seen = lesson.member("1").pseudonym
    assert seen in answer.text
    ann = lesson.browser("1", impostor.application)
    receipt = ann.post(f"{lesson.url}/me", data={"source": bomber(1, "; our secret")}).location
    assert impostor.get(receipt).status_code == 404
    assert "our secret" not in impostor.get(f"{lesson.url}/me").text
    refused = impostor.post(f"{lesson.url}/me", data={"source": bomber(2, "; my draft")})
    assert (refused.status_code, "my draft" in refused.text) == (403, True)

    lesson.do_to("2", joining.renew_link)
    page = lesson.browser("2", impostor.application).get(f"{lesson.url}/me").text
    assert "our secret" in page
    assert seen not in page


def test_no_change_to_the_list_silently_takes_a_teams_entry(database):
    lesson = open_class(database, [Student("1", "Ann", "Pair"), Student("2", "Bob", "Pair")])
    lesson.hand_in("1", bomber(1))
    teacher, ann = browser_of(database, lesson.teacher), f"{lesson.url}/students/{lesson.member('1').id}"
    assert "would be deleted" in teacher.post(f"{ann}/removal", follow_redirects=True).text
    moved = teacher.post(f"{ann}/details", data={"name": "Ann", "team": "Other"}, follow_redirects=True)
    assert "no longer counts for Bob (2)." in moved.text
    teacher.post(f"{ann}/removal")
    assert lesson.member("1") is None


def test_the_editor_stays_on_the_rules_of_the_last_entry(database):
    lesson = open_class(database, 1, setup=Setup((NANO, RuleSet.named("tiny", 4))))
    lesson.hand_in("001", bomber(1), rules="tiny")
    assert "<option selected>tiny" in lesson.browser("001").get(f"{lesson.url}/me").text
