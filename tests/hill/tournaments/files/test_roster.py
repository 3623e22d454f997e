import io
import json
import tracemalloc
from dataclasses import asdict

import openpyxl
import pytest

from hill.tournaments.files.roster import Student, read_roster
from hill.tournaments.files.tables import TableError
from tests.support.tournaments import zipped

CLEAN = "Student ID,Name,Team\n007,Zoë Müller,Red\n012,Ann Lee,\n"
STUDENTS = [Student("007", "Zoë Müller", "Red"), Student("012", "Ann Lee")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_roster_reads_however_it_was_saved(encoding, separator, line_end):
    text = f"Class list; autumn, 2027\n\n{CLEAN},,\n".replace(",", separator).replace("\n", line_end)
    assert read_roster(text.encode(encoding)) == STUDENTS


@pytest.mark.parametrize(
    "text",
    [
        "First name,Last name,ID number,Email,Team\nZoë,Müller,007,z@x.test,Red\nAnn,Lee,012,a@x.test,",
        "sep=;\nName;Vorname;Matrikelnummer;Team\nMüller;Zoë;007;Red\nLee;Ann;012",
        "Student,ID,SIS User ID,Team\n Points Possible,,,\nZoë Müller,1,007,Red\nAnn Lee,2,012,\n",
        'id,name,team\n="007",Zoë Müller,Red\n\'012,Ann Lee,\n',
        "ID number,Username,Name,Team\n,007,Zoë Müller,Red\n,012,Ann Lee,\n",
        CLEAN + CLEAN,
        CLEAN.replace(",", ", "),
        CLEAN.replace("Ann Lee", ' "Ann Lee"'),
        f"```\n{CLEAN}```\n",
        CLEAN.replace("Ann Lee", '"Ann\nLee"'),
    ],
)
def test_course_systems_name_their_columns_differently(text):
    assert [Student(each.id, each.name, each.team) for each in read_roster(text.encode())] == STUDENTS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no header row"),
        ("007,Ann Lee\n", "no header row"),
        ("id,name\n", "no students"),
        ("id,note\n',x\n", "no students"),
        ("id," * 11 + "\n1\n", "11 columns could each be the id"),
        ("id,name\n1,Ann\n1,Bo\n", "lines 2 and 3 both have the ID '1'"),
        ("id,name\n1,Ann\nTotal: 1\n", "line 3: 'Total: 1' has no name"),
        ("id\nParticipant 1,Ann,,Red,,100\n", "line 2 has more cells"),
        ("id,name\n1,Lee, Ann\n", "line 2 has more cells"),
        ('id,name\n1,"Ann\n2,Bo\n', "closing quote"),
        ("Student ID,student id\n1,2\n", "line 1: the columns 'Student ID' and 'student id'"),
        ("id,name\n1.23E+11,Ann\n", "rounded the ID"),
        ("PK\x03\x04", "workbook"),
    ],
)
def test_an_unclear_roster_gets_a_message_with_the_cause(text, message):
    with pytest.raises(TableError, match=message):
        read_roster(text.encode())


def test_spaces_inside_a_guarded_id_are_dropped():
    assert read_roster(b"id,name\n' 07,Ann\n") == [Student("07", "Ann")]


def test_a_lab_group_is_no_team():
    assert read_roster(b"id,name,group\n1,Ann,Monday\n") == [Student("1", "Ann", groups=("Monday",))]


def test_a_student_without_an_id_is_known_by_what_else_there_is():
    roster = read_roster(b"Student ID,Name,Email\n1,Ann,a@x.test\n,Bo,b@x.test\n,Cy,\n")
    assert [student.id for student in roster] == ["1", "b@x.test", "Cy"]
    assert [Student(**json.loads(json.dumps(asdict(student)))) for student in roster] == roster


def workbook(*rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.active["A3"].number_format = "000"
    book.save(file)
    return file.getvalue()


def test_a_workbooks_numbers_are_read_as_it_shows_them():
    data = workbook(
        ["Class list"], ["Student ID", "Name", "Team"], [7, "Zoë Müller", "Red"], ["012", "Ann Lee"]
    )
    assert read_roster(data) == STUDENTS
    assert read_roster(workbook(["id"], [20270001.0]))[0].id == "20270001"
    with pytest.raises(TableError, match="line 2: a spreadsheet has rounded"):
        read_roster(workbook(["id"], [12345678901234567890]))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"1\n" * 2_600_000, "no header row"),
        (lambda: b"id\n" + b"1\n" * 2_600_000, "line 15001: the file has more than"),
        (lambda: b"id" + b",\n" * 2_600_000 + b"1", "more than 15,000 rows"),
        (lambda: zipped({"xl/sharedStrings.xml": " " * 30_000_000}), "too large when unpacked"),
    ],
)
def test_a_huge_roster_is_refused_without_being_read(make, message):
    data = make()
    tracemalloc.start()
    try:
        with pytest.raises(TableError, match=message):
            read_roster(data)
        assert tracemalloc.get_traced_memory()[1] < 150 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("nothing", ["-", "\u2014", "none", "N/A", "#N/A"])
def test_a_word_for_no_team_makes_no_team(nothing):
    assert read_roster(CLEAN.replace("Lee,", f"Lee,{nothing}").encode()) == STUDENTS


@pytest.mark.parametrize(
    "header",
    [
        "Voornaam,Achternaam,Studentnummer",
        "Nome,Cognome,Indirizzo email",
        "Nome,Sobrenome,Endereço de e-mail",
        "Imię,Nazwisko,ID",
        "Имя,Фамилия,Адрес электронной почты",
    ],
)
def test_headings_in_other_languages(header):
    assert read_roster(f"{header}\nAnn,Lee,012".encode()) == STUDENTS[1:]
