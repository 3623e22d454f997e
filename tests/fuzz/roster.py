"""Fuzz the roster reader: `python -m tests.fuzz.roster`."""

import atheris

from tests.fuzz.harness import fuzz

with atheris.instrument_imports(include=["hill", "mars"]):
    import mars
    from hill.tournaments.files.gradebook import read_gradebook
    from hill.tournaments.files.roster import read_roster
    from hill.tournaments.files.tables import TableError

SEEDS = [
    b"Identifier,Full name,Status,Group,Grade,Maximum Grade\nParticipant 1,Ann Doe,,Red,,100.00\n",
    b"Student,ID,Section,War (7)\nPoints Possible,,,100\nAnn,1,A,\n",
    b'Student ID,Name,Team\n007,"Doe, Ann",red\n8,Bob,\n',
    b"Class list\r\n\r\nFirst name;Last name;ID number;Email\r\nAnn;Doe;;a@example.org\r\n",
    b'Student,ID,SIS User ID\nPoints Possible,,\nAnn,1,"=""007"""\nBob,2,\'08\n',
    "id\tname\n1\tZoë\n".encode("utf-16"),
    "\ufeffusername|vorname|name\nz|Zoë|Doe\n".encode(),
]
WORDS = ["\n", "\r", '"', ",", ";", "\t", "|", "'", '="', "\0", "\xa0", "id", "name", "team", "1.2E+10"]


def check(data):
    try:
        students = read_roster(data)
        if gradebook := read_gradebook(data):
            assert read_roster(gradebook.fill(dict.fromkeys(students, 1.0)).data)
    except TableError as error:
        assert str(error) == mars.printable(str(error))
        return
    assert students, "an empty roster was taken"
    assert len({student.id.casefold() for student in students}) == len(students)
    for student in students:
        assert student.id and student.name
        assert all(text == mars.printable(text).strip() for text in (student.id, student.name, student.team))


if __name__ == "__main__":
    fuzz(check, SEEDS, WORDS)
