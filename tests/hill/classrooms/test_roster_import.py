"""A second roster never gives one student's mark to another, or 0 to a student's double."""

import io

from hill.classrooms.members import as_listed, members_of
from tests.support.classrooms import agree, open_class, worksheet_marks
from tests.support.hills import loser, redcode
from tests.support.routes import browser_of

HEAD = "Identifier,Full name,Email address,Status,Grade,Maximum Grade\n"
WORKSHEET = HEAD + "Participant 7,Zoë Roy,zoe@x.test,,,100\nParticipant 8,Ann Lee,ann@x.test,,,100"


def upload(lesson, text, path="roster"):
    browser = browser_of(lesson.database, lesson.teacher)
    file = {path: (io.BytesIO(text.encode()), "list.csv")}
    return browser, browser.post(f"{lesson.url}/{path}", data=file, follow_redirects=True)


def names(lesson):
    with lesson.database.read() as session:
        return [str(as_listed(each)) for each in members_of(session, lesson.classroom)]


def test_a_worksheet_after_a_class_list_adds_nobody_twice(database):
    lesson = open_class(database, 0)
    upload(lesson, 'ID,Name,Email\n1,"Lee, Ann",ann@x.test\n2,Zoe Roy,ZOE@x.test')
    lesson.hand_in("1", redcode("Sitter", "jmp 0"))
    lesson.hand_in("2", loser())
    assert "of whom 0 are new" in upload(lesson, WORKSHEET)[1].text
    lesson.finish()
    assert worksheet_marks(upload(lesson, WORKSHEET, "gradebook")[1].data) == {"Zoë Roy": 50, "Ann Lee": 100}


def test_another_assignments_numbers_swap_no_students(database):
    lesson = open_class(database, 0)
    upload(lesson, WORKSHEET)
    upload(lesson, HEAD + "Participant 8,Zoë Roy,zoe@x.test,,,100\nParticipant 7,Ann Lee,ann@x.test,,,100")
    assert names(lesson) == ["Zoë Roy (Participant 7)", "Ann Lee (Participant 8)"]
    assert as_listed(lesson.member("Participant 7")).moodle_id == "Participant 8"


def test_the_teacher_is_asked_where_the_lists_do_not_show_who_is_who(database):
    lesson = open_class(database, 2)
    browser, question = upload(lesson, "ID,Name\n001,Ann Lee\nx2,Student 2")
    assert "Student 1 (001) pass to the name Ann Lee" in question.text
    assert "Student 2 (x2) is added beside Student 2 (002)" in question.text
    assert names(lesson) == ["Student 1 (001)", "Student 2 (002)"]
    agree(browser, question)
    assert names(lesson) == ["Ann Lee (001)", "Student 2 (002)", "Student 2 (x2)"]
