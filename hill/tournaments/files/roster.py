"""Read a class list as spreadsheets and course systems save it. Start at read_roster()."""

import re
from dataclasses import dataclass

import mars
from hill.tournaments.files.columns import Columns, find_columns, header_score
from hill.tournaments.files.names import fold
from hill.tournaments.files.tables import MAX_TABLE_BYTES, SEPARATORS, Row, Table, TableError, read_table
from hill.tournaments.model import MAX_ENTRANTS

__all__ = ["MAX_ROSTER_BYTES", "Student", "fold", "read_roster", "roster_table", "students_in"]

MAX_ROSTER_BYTES = MAX_TABLE_BYTES
MAX_CELL_LENGTH = 300  # the longest email address has 254 characters
UNCLOSED_QUOTE = re.compile(rf"[\r\n][^\r\n]*[{SEPARATORS}]")
MANGLED_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
SUMMARY_ROWS = ("date", "points", "total", "average", "classaverage")  # as in Google Classroom's export
NO_TEAM = re.compile(r"[-\u2013\u2014_.?/]+|#?n/?a|none|no team|tbd", re.IGNORECASE)
CANVAS_TEST_STUDENT = ("studenttest", "teststudent")


@dataclass(frozen=True)
class Student:
    """All that a roster says of one student. Student(**asdict(student)) survives a trip through JSON."""

    id: str
    name: str
    team: str = ""
    """Team-mates share every entry."""
    other_ids: tuple[str, ...] = ()
    """Further IDs, usernames and addresses."""
    groups: tuple[str, ...] = ()
    """Members share only a file that is in the group's name."""
    moodle_id: str = ""
    """From a grading worksheet, such as "Participant 11". It holds for that one assignment."""
    canvas_id: str = ""

    def __post_init__(self) -> None:
        for field in ("other_ids", "groups"):
            object.__setattr__(self, field, tuple(getattr(self, field)))

    def __str__(self) -> str:
        return self.name if self.id == self.name else f"{self.name} ({self.id})"


def read_roster(data: bytes) -> list[Student]:
    """Students in the file's order. IDs stay text, so leading zeros are kept."""
    return list(dict.fromkeys(students_in(roster_table(data)).values()))


def roster_table(data: bytes) -> Table:
    if not (table := read_table(data, header_score)):
        raise TableError(
            "the roster has no header row with an ID column. "
            "Head the columns 'Student ID', 'Name' (or 'First name' and 'Last name') and, for teams, 'Team'"
        )
    return table


def students_in(table: Table) -> dict[int, Student]:
    """By line. Some rows are about no student, and a student may be listed twice."""
    columns = find_columns(table)
    if not columns.ids:
        raise TableError("the roster has no students: its ID column is empty")
    students: dict[int, Student] = {}
    first_lines: dict[str, int] = {}
    for row in table.rows:
        if student := _student(row, columns, fold(table.header[columns.group])):
            students[row.line] = student
            first_line = first_lines.setdefault(student.id.casefold(), row.line)
            if students[first_line] != student:
                raise TableError(f"lines {first_line} and {row.line} both have the ID {student.id!r}")
            if len(first_lines) > MAX_ENTRANTS:
                raise TableError(f"line {row.line}: a roster has at most {MAX_ENTRANTS:,} students")
    if not students:
        raise TableError("the roster has no students: no row has an ID")
    return students


def _student(row: Row, columns: Columns, group_heading: str) -> Student | None:
    name = _name(row, columns)
    ids = [_id(row, column) for column in columns.ids]
    if fold(name) == "pointspossible" or (fold(name) in CANVAS_TEST_STUDENT and not ids[0]):
        return None  # Canvas adds these
    if fold(name) in SUMMARY_ROWS and not any(ids):
        return None
    if MANGLED_NUMBER.fullmatch(ids[0]):
        raise TableError(
            f"line {row.line}: a spreadsheet has rounded the ID to {ids[0]}. Format the column as text"
        )
    canvas_id = _id(row, columns.canvas_id)
    # Canvas's number is the last resort, because it may equal a classmate's real ID.
    others = [each for column, each in zip(columns.ids, ids, strict=True) if column != columns.canvas_id]
    known = list(dict.fromkeys(filter(None, [ids[0], *others]))) or [canvas_id or name]
    if not known[0]:
        return None
    has_names = any(column is not None for column in (columns.name, columns.first, columns.last))
    if has_names and not name:
        raise TableError(f"line {row.line}: {known[0]!r} has no name. Add one, or remove the line")
    group = _text(row, columns.group)
    is_list = group_heading.endswith(("s", "gruppen"))
    groups = tuple(filter(None, map(str.strip, re.split("[,;]", group) if is_list else [group])))
    team, moodle_id = _text(row, columns.team), _text(row, columns.moodle_id)
    team = "" if NO_TEAM.fullmatch(team) else team
    return Student(known[0], name or known[0], team, tuple(known[1:]), groups, moodle_id, canvas_id)


def _name(row: Row, columns: Columns) -> str:
    whole, first, last = (_text(row, column) for column in (columns.name, columns.first, columns.last))
    if not first:
        return whole or last
    # Beside a first name, 'Name' is the family name unless it already holds the first.
    return whole if not last and first in whole.split() else f"{first} {last or whole}".strip()


def _id(row: Row, column: int | None) -> str:
    # ="007" and '007 are how exports keep a spreadsheet from dropping the zeros.
    return re.sub(r'^="(.*)"$|^\'(.*)$', r"\1\2", _text(row, column)).strip()


def _text(row: Row, column: int | None) -> str:
    if not (cell := row[column]):
        return ""
    if UNCLOSED_QUOTE.search(cell[:MAX_CELL_LENGTH]):
        raise TableError(
            f"a cell that ends on line {row.line} spans several lines. Is a closing quote missing?"
        )
    if len(cell) > MAX_CELL_LENGTH:
        raise TableError(f"line {row.line} has a name or ID of more than {MAX_CELL_LENGTH} characters")
    return mars.printable(" ".join(cell.replace("\0", "").split()))
