"""A course system's roster and download come in, and its gradebook goes out."""

import io

import pytest

from hill.classrooms.course_files import unplaced_files
from hill.tournaments.files.roster import Student
from tests.support.classrooms import (
    agree,
    fields_of,
    open_class,
    rows_by_id,
    worksheet,
    worksheet_marks,
    zipped,
)
from tests.support.hills import bomber, loser, redcode
from tests.support.routes import browser_of

SITTER = redcode("Sitter", "jmp 0")


def upload(lesson, teacher, kind, data, **fields):
    sent = {kind: (io.BytesIO(data), "file"), **fields}
    return teacher.post(f"{lesson.url}/{kind}", data=sent, follow_redirects=True)


def moodle_file(name, number, file="mine.red"):
    return f"{name}_{number}_assignsubmission_file/{file}"


def test_a_second_roster_keeps_links_and_a_broken_one_names_its_line(database):
    lesson = open_class(database, [Student("001", "Zoe Muller")])
    teacher, token = browser_of(database, lesson.teacher), lesson.token("001")
    upload(
        lesson,
        teacher,
        "roster",
        "Spring\r\nStudent ID;Name\r\n001;Zoë Müller\r\n002;=1+1\r\n".encode("utf-16"),
    )
    links = rows_by_id(teacher.get(f"{lesson.url}/links.csv").data)
    assert links["001"]["link"].endswith(token)
    assert [row["name"] for row in links.values()] == ["Zoë Müller", "'=1+1"]
    refused = upload(lesson, teacher, "roster", f"ID,Name\n003,Fine\n004,{'x' * 200}\n".encode())
    assert "Nothing was imported. Line 3: " in refused.text
    assert rows_by_id(teacher.get(f"{lesson.url}/links.csv").data) == links


def test_a_roster_that_costs_someone_an_entry_is_imported_after_a_yes(database):
    lesson = open_class(database, 2)
    for number in (1, 2):
        lesson.hand_in(f"00{number}", bomber(number))
    teacher = browser_of(database, lesson.teacher)
    question = upload(lesson, teacher, "roster", b"ID,Name,Team\n001,Ann,Pair\n002,Bob,Pair\n")
    assert "stops counting for Ann (001)" in question.text and lesson.member("001").team == ""
    agree(teacher, question)
    assert lesson.member("001").team == "Pair"


@pytest.mark.both_databases
def test_only_what_is_beyond_question_is_entered_and_the_rest_stops_the_grades(database):
    names = ["Zoë Müller", "Two Files", "Broken Code", "Below Starter", "Also Here", "Named Otherwise"]
    lesson = open_class(database, [Student(str(number), name) for number, name in enumerate(names)])
    lesson.hand_in("4", bomber(4))
    files = {moodle_file(name, 10 + number): bomber(20 + number) for number, name in enumerate(names[:5])}
    files[moodle_file("Two Files", 11, "other.red")] = bomber(30)
    files[moodle_file("Broken Code", 12)] = ";redcode\njmp nowhere"
    files[moodle_file("Below Starter", 13)] = f"{loser()}\n{bomber(31)}"
    files[moodle_file("Maiden Name", 15)] = bomber(32)
    teacher = browser_of(database, lesson.teacher)
    assert (
        "New entries: 1. Here already: 0. Files for you to place: 6."
        in upload(lesson, teacher, "download", zipped(files)).text
    )
    page = upload(lesson, teacher, "download", zipped(files)).text
    assert "New entries: 0. Here already: 1. Files for you to place: 6." in page
    lesson.finish()
    assert "files that are not placed (6)" in teacher.get(f"{lesson.url}/files/grades.csv").text

    with database.read() as session:
        ids = {each.name: each.id for each in unplaced_files(session, lesson.classroom)}
    both = {f"owner-{file_id}": "1" for name, file_id in ids.items() if name.startswith("Two Files")}
    assert "Only one of" in teacher.post(f"{lesson.url}/unplaced", data=both, follow_redirects=True).text
    placed = {
        ids.pop(moodle_file("Maiden Name", 15)): "5",
        ids.pop(moodle_file("Two Files", 11, "other.red")): "1",
    }
    settled = {f"owner-{file_id}": owner for file_id, owner in placed.items()} | {
        "discard": list(ids.values())
    }
    assert "Files placed: 2" in agree(teacher, teacher.post(f"{lesson.url}/unplaced", data=settled)).text
    lesson.score()
    warriors = [row["warrior"] for row in lesson.grades().values()]
    assert warriors == ["Bomber 20", "Bomber 30", "", "", "Bomber 4", "Bomber 32"]


def test_moodles_groups_take_one_place_each_and_get_their_own_marks(database):
    lesson = open_class(database, 0)
    teacher = browser_of(database, lesson.teacher)
    rows = [("Ann A", "Red"), ("Bob B", "Red"), ("Cy C", "Blue"), ("Di D", "Blue"), ("Ed E", "")]
    upload(lesson, teacher, "roster", sheet := worksheet(rows))
    # Each folder's number is the group's, and equals the number of a member of the other.
    upload(
        lesson, teacher, "download", zipped({moodle_file("Red", 3): SITTER, moodle_file("Blue", 1): loser()})
    )
    lesson.finish()
    question = upload(lesson, teacher, "gradebook", sheet)
    assert "No entry, so the mark is 0: Ed E" in question.text
    assert worksheet_marks(agree(teacher, question).data) == {
        "Ann A": 100,
        "Bob B": 100,
        "Cy C": 50,
        "Di D": 50,
        "Ed E": 0,
    }


def test_canvas_gets_the_marks_in_the_assignment_that_was_named(database):
    export = b"Student,ID,SIS User ID,Section,Quiz (7),Core War (8)\n    Points Possible,,,,10,100\n"
    export += b'"A, Ann",51,s1,One,9,\n"B, Bob",52,s2,One,8,\n'
    lesson = open_class(database, 0)
    teacher = browser_of(database, lesson.teacher)
    upload(lesson, teacher, "roster", export)
    upload(lesson, teacher, "download", zipped({"aann_51_900_a.red": SITTER}))
    assert (
        "marked as late"
        in upload(lesson, teacher, "download", zipped({"bbob_LATE_52_901_b.red": loser()})).text
    )
    form = fields_of(teacher.get(f"{lesson.url}/to-confirm").text, "/unplaced")
    form[next(name for name in form if name.startswith("owner-"))] = "s2"
    teacher.post(f"{lesson.url}/unplaced", data=form)
    lesson.finish()
    assert "Choose the assignment" in upload(lesson, teacher, "gradebook", export).text
    filled = upload(lesson, teacher, "gradebook", export, assignment="Core War").text
    assert filled.splitlines()[2:] == ['"A, Ann",51,s1,One,9,100.00', '"B, Bob",52,s2,One,8,50.00']


@pytest.mark.parametrize("kind", ["roster", "download", "gradebook"])
@pytest.mark.parametrize("data", [b"", b"PK\x03\x04 cut short", b"\xff\xfe\x00"])
def test_a_damaged_file_is_refused_with_a_reason(database, kind, data):
    lesson = open_class(database, 2)
    lesson.hand_in("001", SITTER)
    lesson.finish()
    revision = lesson.classroom.revision
    answer = upload(lesson, browser_of(database, lesson.teacher), kind, data)
    assert (answer.status_code, "notice error" in answer.text, lesson.classroom.revision) == (
        200,
        True,
        revision,
    )
