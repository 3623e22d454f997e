"""Read a class list as spreadsheets and course systems save it. Start at read_roster()."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass

import mars
from hill.tournaments.model import MAX_ENTRANTS, TournamentError

MAX_ROSTER_BYTES = 5 * 2**20
MAX_TITLE_ROWS = 30
MAX_CANDIDATE_COLUMNS = 10  # each costs a pass over all rows
SEPARATORS = ",;\t|"

# Headings as fold() leaves them. Within a role, an earlier group is preferred to a later one.
HEADINGS = {
    "id": (
        "studentid studentnumber studentno idnumber sisuserid orgdefinedid "
        "matriculationnumber matrikelnummer",
        "id userid sid number",
        "username login loginid sisloginid netid identifier",
        "email emailaddress",
    ),
    "name": ("name fullname studentname student displayname",),
    "first": ("firstname first givenname givennames forename vorname prenom",),
    "last": ("lastname last surname familyname nachname nom",),
    # Not "Group": that is often a lab section, whose members must not get each other's marks.
    "team": ("team teamname",),
}
UNCLOSED_QUOTE = re.compile(rf"[\r\n][^\r\n]*[{SEPARATORS}]")
MANGLED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)

NumberedRow = tuple[int, list[str]]


class RosterError(TournamentError):
    pass


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    team: str = ""


def fold(text: str) -> str:
    """Letters and digits only, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def read_roster(data: bytes) -> list[Student]:
    """Students in the file's order. IDs stay text, so leading zeros are kept."""
    if len(data) > MAX_ROSTER_BYTES:
        raise RosterError(f"a roster has at most {MAX_ROSTER_BYTES // 2**20} MB")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise RosterError("this is a workbook. Save it as CSV and try again")
    header, rows = _find_table(mars.decode(data))
    columns = {role: _column(role, header, rows) for role in HEADINGS}
    if columns["id"] is None:
        raise RosterError("the roster has no students: its ID column is empty")
    has_names = any(columns[role] is not None for role in ("name", "first", "last"))
    students: dict[str, tuple[int, Student]] = {}
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise RosterError(
                f"line {line} has more cells than the header. Put quotes around names with commas"
            )
        if student := _student(
            line, {role: _cell(cells, column) for role, column in columns.items()}, has_names
        ):
            first_line, first = students.setdefault(student.id.casefold(), (line, student))
            if first != student:
                raise RosterError(f"lines {first_line} and {line} both have the ID {student.id!r}")
    if not students:
        raise RosterError("the roster has no students: no row has an ID")
    if len(students) > MAX_ENTRANTS:
        raise RosterError(f"a roster has at most {MAX_ENTRANTS:,} students, not {len(students):,}")
    return [student for _, student in students.values()]


def _find_table(text: str) -> tuple[list[str], list[NumberedRow]]:
    """The header is the row, under any separator, with an ID heading and the most headings that we know."""
    best: tuple[int, list[str], list[NumberedRow]] = (0, [], [])
    for separator in SEPARATORS:
        rows = _rows(text, separator)
        for at, (_, cells) in enumerate(rows[:MAX_TITLE_ROWS]):
            headings = set(map(fold, cells))
            roles = [role for role, groups in HEADINGS.items() if headings & set(" ".join(groups).split())]
            if "id" in roles and len(roles) > best[0]:
                best = (len(roles), cells, [row for row in rows[at + 1 :] if row[1] != cells])
    if not best[0]:
        raise RosterError(
            "the roster has no header row with an ID column. "
            "Head the columns 'Student ID', 'Name' (or 'First name' and 'Last name') and, for teams, 'Team'"
        )
    return best[1], best[2]


def _rows(text: str, separator: str) -> list[NumberedRow]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error:
        return []
    return [row for row in rows if any(map(fold, row[1]))]


def _column(role: str, header: list[str], rows: list[NumberedRow]) -> int | None:
    """Find the column for a role. Empty ones, such as Moodle's 'ID number' often is, are skipped."""
    for group in HEADINGS[role]:
        named = [at for at, heading in enumerate(header) if fold(heading) in group.split()]
        if len(named) > MAX_CANDIDATE_COLUMNS:
            raise RosterError(f"{len(named)} columns could each be the {role} column. Keep one")
        filled = [at for at in named if any(_cell(cells, at) for _, cells in rows)]
        if len({tuple(_cell(cells, at) for _, cells in rows) for at in filled}) > 1:
            rivals = " and ".join(repr(header[at]) for at in filled)
            raise RosterError(f"the columns {rivals} could each be the {role} column. Rename or remove one")
        if filled:
            return filled[0]
    return None


def _cell(cells: list[str], column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def _student(line: int, cells: dict[str, str], has_names: bool) -> Student | None:
    if any(UNCLOSED_QUOTE.search(cell) for cell in cells.values()):
        raise RosterError(f"a cell that ends on line {line} spans several lines. Is a closing quote missing?")
    cells = {role: " ".join(mars.printable(cell.replace("\0", "")).split()) for role, cell in cells.items()}
    if cells["first"]:  # beside a first name, 'Name' is the family name unless it already holds the first
        family = cells["last"] or cells["name"]
        name = (
            family if not cells["last"] and cells["first"] in family.split() else f"{cells['first']} {family}"
        )
    else:
        name = cells["name"] or cells["last"]
    name = name.strip()
    # ="007" and '007 are how exports keep a spreadsheet from dropping the zeros.
    student_id = re.sub(r'^="(.*)"$|^\'(.*)$', r"\1\2", cells["id"]).strip()
    if not student_id:
        if not name or fold(name) in ("pointspossible", "studenttest", "teststudent"):  # Canvas adds these
            return None
        raise RosterError(f"line {line}: {name!r} has no ID. Add one, or remove the line")
    if MANGLED_NUMBER.fullmatch(student_id):
        raise RosterError(
            f"line {line}: a spreadsheet has rounded the ID to {student_id}. Format the column as text"
        )
    if has_names and not name:
        raise RosterError(f"line {line}: {student_id!r} has no name. Add one, or remove the line")
    return Student(student_id, name or student_id, cells["team"])
