"""Say what each column of a class list holds. Start at find_columns()."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from hill.tournaments.files.names import fold
from hill.tournaments.files.tables import Row, Table, TableError

MAX_CANDIDATE_COLUMNS = 10  # each costs a pass over all rows
MAX_HEADING_LENGTH = 60

# Headings as fold() leaves them. Within a role, an earlier group is preferred to a later one.
HEADINGS = {
    "id": (
        "studentid studentnumber studentno idnumber sisuserid orgdefinedid "
        "matriculationnumber matrikelnummer matrikelnr idnummer numerodidentification numerodeid "
        "studentnummer matricola codiceidentificativo numerodeidentificacao",
        "id userid sid number",
        "username login loginid sisloginid netid identifier rosteridentifier benutzername anmeldename "
        "identifiant identificador nomdutilisateur nombredeusuario gebruikersnaam nomeutente логин",
        "email emailaddress mail emailadresse adressedecourriel courriel direcciondecorreo "
        "emailadres indirizzoemail enderecodeemail адресэлектронноипочты",
        "githubusername github canvasid canvasuserid",
    ),
    "name": ("name fullname studentname student displayname vollstandigername nomcomplet nombrecompleto",),
    "first": ("firstname first givenname givennames forename vorname prenom nombre voornaam nome imie имя",),
    "last": (
        "lastname last surname familyname nachname nom nomdefamille apellido apellidos "
        "achternaam cognome sobrenome nazwisko фамилия",
    ),
    "team": ("team teamname",),
    # Often a lab section, so its members share only a file that is in the group's name.
    "group": ("group groupname gruppe groupe grupo gruppo groep", "groups gruppen groupes grupos"),
}
ROLE_OF = {word: role for role, groups in HEADINGS.items() for word in " ".join(groups).split()}
OTHER_ID = re.compile(r"(?<![a-z])(id|user ?name|login|e?-?mail)(?![a-z])", re.IGNORECASE)
NO_PERSONS_ID = re.compile(r"group|team|section|course|github.id|parent|guardian|\(\d+\)", re.IGNORECASE)
# Moodle writes its word for "Participant", in the site's language, and then a number.
PARTICIPANT = re.compile(r"(?P<word>\D{2,40}?) ?(?P<number>\d{1,12})")
PARTICIPANT_WORDS = ("participant", "participante", "partecipante", "teilnehmerin", "deelnemer")
NUMBER = re.compile(r"\d{1,9}([.,]\d{1,9})?")


@dataclass(frozen=True)
class Columns:
    ids: list[int]
    """The best first."""
    name: int | None
    first: int | None
    last: int | None
    team: int | None
    group: int | None
    moodle_id: int | None
    canvas_id: int | None


def header_score(row: Row, below: list[Row]) -> int:
    """The header has the most headings that we know. A Moodle worksheet is known by its rows alone."""
    roles = {ROLE_OF.get(heading) for heading in _headings(row)} - {None}
    if "id" in roles:
        return 1 + len(roles)
    is_wide_enough = all(len(each.cells) <= len(row.cells) for each in below)
    return int(is_wide_enough and not PARTICIPANT.fullmatch(row[0]) and _is_worksheet(below))


def find_columns(table: Table) -> Columns:
    headings, rows = _headings(table.header), table.rows
    found = {role: _column(role, table, headings) for role in HEADINGS if role != "id"}
    ids = [at for group in HEADINGS["id"] for at in _filled("id", group, table, headings)]
    for heading in {headings[at] for at in ids}:
        _require_alike("id", [at for at in ids if headings[at] == heading], table)
    ids += _other_ids(table, headings)

    moodle_id = next((at for at in ids if fold(_shared_word(rows, at)) in PARTICIPANT_WORDS), None)
    if ROLE_OF.get(headings[0], "id") == "id" and _is_worksheet(rows) and (maximum := moodle_maximum(rows)):
        # The order is fixed: identifier, full name, details of the user, status, group, grade, maximum.
        moodle_id = 0
        details = [at for at in range(2, maximum - 2) if _tells_apart(rows, at)]
        ids = list(dict.fromkeys([*ids, 0, *details[:MAX_CANDIDATE_COLUMNS]]))
        if (
            found["name"] is found["first"] is None
            and maximum > 3
            and headings[1] not in ("status", "statut")
        ):
            found["name"] = 1 if len({row[1] for row in rows}) > len(rows) // 2 else None
        if found["group"] is None and maximum > 3 and headings[maximum - 2] != "status":
            found["group"] = maximum - 2  # or the status in another language, which no file is named after
    if "githubusername" in headings and "identifier" in headings:
        found["name"] = None  # GitHub Classroom lists the name that the student gave their profile
    canvas_headings = {"canvasid", "canvasuserid"} | ({"id"} if is_canvas(table.header) else set())
    canvas_id = next((at for at in ids if headings[at] in canvas_headings), None)
    return Columns(ids, **found, moodle_id=moodle_id, canvas_id=canvas_id)


def is_canvas(header: Row) -> bool:
    headings = _headings(header)
    starts_well = headings[:2] == ["student", "id"] or headings[:3] == ["lastname", "firstname", "id"]
    return starts_well and not {"section", "sisuserid", "sisloginid"}.isdisjoint(headings)


def moodle_maximum(rows: Sequence[Row]) -> int | None:
    """A worksheet's column of the maximum grade: one number throughout, with the grades to its left."""
    for at in range(2, min(len(rows[0].cells), 30) if rows else 0):
        if NUMBER.fullmatch(rows[0][at]) and all(
            row[at] == rows[0][at] and NUMBER.fullmatch(row[at - 1] or "0") for row in rows
        ):
            # If all have the same grade, the grades look like a maximum too.
            is_grade = NUMBER.fullmatch(rows[0][at + 1]) and len({row[at + 1] for row in rows}) == 1
            if not is_grade:
                return at
    return None


def _is_worksheet(rows: Sequence[Row]) -> bool:
    """In any language. A word that is short or in lower case, as in s123, is part of an ordinary ID."""
    word = _shared_word(rows, 0)
    return len(word.encode()) >= 6 and not word.islower() and moodle_maximum(rows) is not None


def _shared_word(rows: Sequence[Row], column: int) -> str:
    """The word that stands before a number in every cell, if there is one."""
    words = {found["word"] if (found := PARTICIPANT.fullmatch(row[column])) else "" for row in rows}
    return words.pop() if len(words) == 1 else ""


def _headings(header: Row) -> list[str]:
    folded = {cell: fold(cell[:MAX_HEADING_LENGTH]) for cell in set(header.cells)}
    return [folded[cell] for cell in header.cells]


def _column(role: str, table: Table, headings: list[str]) -> int | None:
    for group in HEADINGS[role]:
        if filled := _filled(role, group, table, headings):
            _require_alike(role, filled, table)
            return filled[0]
    return None


def _filled(role: str, group: str, table: Table, headings: list[str]) -> list[int]:
    """The columns with one of these headings. Empty ones, as Moodle's 'ID number' often is, are skipped."""
    named = [at for at, heading in enumerate(headings) if heading in group.split()]
    if len(named) > MAX_CANDIDATE_COLUMNS:
        raise TableError(
            f"line {table.header.line}: {len(named)} columns could each be the {role} column. Keep one"
        )
    return [at for at in named if any(row[at] for row in table.rows)]


def _require_alike(role: str, columns: list[int], table: Table) -> None:
    if len({tuple(row[at] for row in table.rows) for at in columns}) > 1:
        rivals = " and ".join(repr(table.header[at]) for at in columns)
        raise TableError(
            f"line {table.header.line}: the columns {rivals} could each be the {role} column. "
            "Rename or remove one"
        )


def _other_ids(table: Table, headings: list[str]) -> list[int]:
    """Columns such as 'Campus ID' or 'Private email'."""
    named = [
        at
        for at, heading in enumerate(table.header.cells)
        if headings[at] not in ROLE_OF and OTHER_ID.search(heading) and not NO_PERSONS_ID.search(heading)
    ]
    return [at for at in named[:MAX_CANDIDATE_COLUMNS] if _tells_apart(table.rows, at)]


def _tells_apart(rows: Sequence[Row], column: int) -> bool:
    cells = [row[column] for row in rows if row[column]]
    return 0 < len(cells) == len(set(cells))
