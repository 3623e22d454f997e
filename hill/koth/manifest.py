"""Read what an old hill knew of its warriors, from a CSV or a text table. Start at read_manifest()."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import PurePosixPath

import mars
from hill.errors import InvalidError
from hill.koth.imports import Past
from hill.rules.dates import read_dates
from hill.rules.terms import MAX_AGE
from hill.rules.text_table import TextRow, read_text_table
from hill.spreadsheet import FORMULA_START
from hill.tournaments.files.names import exact, fold
from hill.tournaments.files.tables import Row, Table, TableError, read_table
from mars.folder import WARRIOR_NAME

# Headings as fold() leaves them. Within a role, an earlier one is preferred.
HEADINGS = {
    "file": ("file", "filename", "path"),
    "name": ("name", "warrior", "warriorname"),
    "age": ("age",),
    "sent": ("sent", "submitted", "submittedat", "datesent", "date"),
    "author": ("author",),
    "owner": ("owner", "owneremail", "email", "emailaddress", "mail", "address"),
}
ADDRESS = re.compile(r"(?:[^<>]*<|mailto:)?([^\s<>@,;:]+@[^\s<>@,;:]+)>?", re.IGNORECASE)
AGE = re.compile(r"([0-9]{1,7})(?:[.,]0)?")


@dataclass(frozen=True)
class Entry:
    """One row of a manifest."""

    line: int
    past: Past
    file: str = ""
    name: str = ""
    """The warrior's `;name`, which finds it if no file is given."""
    printed: TextRow | None = None

    @property
    def label(self) -> str:
        return " ".join(self.printed.names.split()) if self.printed else self.file or self.name


def read_manifest(data: bytes, now: datetime) -> list[Entry]:
    try:
        table = read_table(data, _header_score)
    except TableError as error:
        raise InvalidError(f"The manifest cannot be read: {error}.") from None
    if table is None and (printed := read_text_table(mars.decode(data))):
        return [Entry(row.line, Past(row.age), printed=row) for row in printed]
    if table is None or not table.rows:
        raise InvalidError(
            "The manifest lists no warriors. Head its columns 'file' and any of 'age', 'sent', 'author' and "
            "'owner', or give a hill's table with Name, Author, Score and Age."
        )
    return _entries(table, now)


def pasts_of(
    entries: Sequence[Entry], warriors: Mapping[str, mars.Warrior | None]
) -> tuple[dict[str, Past], list[Entry]]:
    """Each listed file's past, and the rows that fit no file. A row that fits several is refused.

    `warriors` is by path, and has None for a file that does not assemble.
    """
    pasts: dict[str, Past] = {}
    lines: dict[str, int] = {}
    unmatched = []
    for entry, paths in zip(entries, _fitting_paths(entries, warriors), strict=True):
        if not paths:
            unmatched.append(entry)
        if len(paths) > 1:
            raise InvalidError(
                f"Line {entry.line} of the manifest fits both {paths[0]} and {paths[1]}. "
                "Remove one, or tell them apart in a column 'file'."
            )
        for path in paths:
            if pasts.setdefault(path, entry.past) != entry.past:
                raise InvalidError(
                    f"Lines {lines[path]} and {entry.line} of the manifest both describe {path}."
                )
            lines[path] = entry.line
    return pasts, unmatched


def _fitting_paths(entries: Sequence[Entry], warriors: Mapping[str, mars.Warrior | None]) -> list[list[str]]:
    by_ending, by_start = defaultdict(list), defaultdict(list)
    for path, warrior in warriors.items():
        parts = _plain_path(path).split("/")
        for start in range(len(parts)):
            by_ending["/".join(parts[start:])].append(path)
        if warrior:
            by_start[exact(warrior.name)[:1]].append((path, exact(warrior.name), exact(warrior.author)))

    def fitting(entry: Entry) -> list[str]:
        if entry.file:
            written = _plain_path(entry.file)
            paths = by_ending.get(written) or by_ending.get(PurePosixPath(written).name, [])
            return [each for each in paths if f"/{each}".endswith(f"/{entry.file}")] or paths
        if entry.printed:
            text = exact(entry.printed.names)
            fits = {path: entry.printed.fit(text, *names) for path, *names in by_start[text[:1]]}
        else:
            name, author = exact(entry.name), exact(entry.past.author or "")
            fits = {path: (its == name) * (1 + (by == author)) for path, its, by in by_start[name[:1]]}
        best = max(fits.values(), default=0)
        return [path for path, fit in fits.items() if fit == best > 0]

    return [fitting(entry) for entry in entries]


def _plain_path(path: str) -> str:
    return WARRIOR_NAME.sub("", exact(path).replace("\\", "/")).removeprefix("./")


def _header_score(row: Row, _below: list[Row]) -> int:
    headings = {fold(cell[:40]) for cell in row.cells}
    roles = {role for role, words in HEADINGS.items() if headings.intersection(words)}
    return len(roles) if roles & {"file", "name"} else 0


def _entries(table: Table, now: datetime) -> list[Entry]:
    at = {role: _column(table, words) for role, words in HEADINGS.items()}
    dates = read_dates({row.line: row[at["sent"]] for row in table.rows if row[at["sent"]]}, now)
    entries = []
    for row in table.rows:
        file, name, author = (_unguarded(row[at[role]]) for role in ("file", "name", "author"))
        if not (file or name):
            raise InvalidError(f"Line {row.line} of the manifest names no file.")
        past = Past(sent=dates.get(row.line), author=author or None, owner=_address(row, at["owner"]))
        if age := row[at["age"]]:
            past = replace(past, age=_age(row, age))
        entries.append(Entry(row.line, past, file, name))
    return entries


def _column(table: Table, words: Sequence[str]) -> int | None:
    for word in words:
        columns = [at for at, cell in enumerate(table.header.cells) if fold(cell[:40]) == word]
        if len(columns) > 1:
            raise InvalidError(f"The manifest has {len(columns)} columns headed {word!r}. Keep one.")
        if columns:
            return columns[0]
    return None


def _unguarded(cell: str) -> str:
    """Without the apostrophe that our own exports put before text that looks like a formula."""
    return cell[1:] if cell.startswith("'") and FORMULA_START.match(cell[1:]) else cell


def _age(row: Row, cell: str) -> int:
    if not (found := AGE.fullmatch(cell)) or int(found[1]) > MAX_AGE:
        raise InvalidError(
            f"Line {row.line} of the manifest: the age {cell[:20]!r} is no whole number up to {MAX_AGE}."
        )
    return int(found[1])


def _address(row: Row, column: int | None) -> str | None:
    if not (cell := row[column]):
        return None
    if len(cell) > 400 or not (found := ADDRESS.fullmatch(cell)):
        raise InvalidError(f"Line {row.line} of the manifest: the owner must be one mail address, or empty.")
    return found[1].lower()
