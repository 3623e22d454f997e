import codecs

import pytest

from hill.tournaments.files.gradebook import read_gradebook
from hill.tournaments.files.roster import Student, read_roster
from hill.tournaments.files.tables import TableError

MOODLE = (
    "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Bewertung),Kommentar\r\n"
    'Teilnehmer/in7,Zoë Müller,Abgegeben,{},"100,00",-,"- gut\n- knapp"\r\n'
    'Teilnehmer/in8,Bo Ek,Keine Abgabe,{},"100,00",-,\r\n'
)
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Essay (5),Core War (77),Current Score\r\n"
    ",,,,,,Manual Posting,\r\n"
    "    Points Possible,,,,,10.00,100.00,(read only)\r\n"
    '"Lee, Ann",1,007,ann,A,9.00,{},90\r\n'
    '"Ek, Bo",2,,bo,A,,{},\r\n'
    '"Student, Test",3,,0a1b,A,,,\r\n'
)


def fill(text, marks, assignment=None, encoding="utf-8"):
    data = text.encode(encoding)
    return read_gradebook(data).fill(dict(zip(read_roster(data), marks, strict=True)), assignment)


@pytest.mark.parametrize(("encoding", "start"), [("utf-8-sig", codecs.BOM_UTF8), ("utf-16", b"")])
def test_only_the_grades_of_a_worksheet_change(encoding, start):
    filled = fill(MOODLE.format("", ""), [87.5, None], encoding=encoding)
    assert filled.data == start + MOODLE.format('"87,50"', '"0,00"').encode()


@pytest.mark.parametrize("assignment", ["core war", "77", "Core War (77)"])
def test_only_the_chosen_column_of_canvass_export_changes(assignment):
    assert (
        fill(CANVAS.format("", ""), [100, 50], assignment).data == CANVAS.format("100.00", "50.00").encode()
    )


def test_the_assignment_is_never_guessed():
    with pytest.raises(TableError, match=r"'Essay \(5\)', 'Core War \(77\)'"):
        fill(CANVAS.format("", ""), [100, 50])
    with pytest.raises(TableError, match="has marks already"):
        fill(CANVAS.format("", "").replace("Core War (77)", "Notes"), [10, 5])


def test_an_excuse_stays_and_so_does_a_mark_for_other_work():
    filled = fill(CANVAS.format("EX", "70"), [100, None], "77")
    assert filled.data == CANVAS.format("EX", "70").encode()
    assert filled.notes == ["Kept the mark that was there: Ek, Bo (bo), Lee, Ann (007)"]


def test_a_class_made_from_another_list_is_matched_without_guessing():
    marks = {Student("007", "Annie Lee"): 80, Student("2", "Cy Oh"): 60}  # 2 is also Canvas's number for Bo
    filled = read_gradebook(CANVAS.format("", "").encode()).fill(marks, "77")
    assert filled.data == CANVAS.format("80.00", "").encode()
    assert [note.partition(": ")[2] for note in filled.notes] == ["Ek, Bo (bo)", "Cy Oh (2)"]


def test_a_plain_roster_is_no_gradebook():
    assert read_gradebook(b"id,name,grade,out of\n1,Ann,,100\n") is None


def test_a_worksheets_columns_may_be_moved_but_a_scale_takes_no_marks():
    moved = "Maximum Grade,Full name,Identifier,Grade\r\n100,Ann,Participant 1,{}\r\n"
    assert fill(moved.format(""), [7]).data == moved.format("7.00").encode()
    with pytest.raises(TableError, match="on a scale"):
        fill("Identifier,Full name,Grade,Scale\nParticipant 1,Ann,,Pass\n", [7])
