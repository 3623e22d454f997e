"""Read the file in which a teacher says whose the unclear files are. Start at read_mapping()."""

import posixpath
from collections.abc import Collection, Iterable, Sequence

from hill.spreadsheet import csv_bytes
from hill.tournaments.files.directory import NOBODY, Directory, Students
from hill.tournaments.files.names import exact, fold
from hill.tournaments.files.roster import Student
from hill.tournaments.files.tables import Row, TableError, read_table

Settled = dict[str, Students | None]
"""By path: whose the file is. With no students it is ranked without a mark, and with None it is left out."""

FILE_HEADINGS = {"file", "filename", "path", "folder"}
STUDENT_HEADINGS = {"student", "students", "studentid", "id"}
WORDS: Settled = {"ignore": None, "guest": NOBODY}


def mapping_template(paths: Iterable[str]) -> bytes:
    return csv_bytes(["file", "student"], ([path, ""] for path in paths))


def read_mapping(data: bytes, paths: Collection[str], roster: Sequence[Student]) -> Settled:
    """Each line names a file or a folder, and a student. A line for a file wins over one for its folder."""
    table = read_table(data, lambda row, _: None not in _columns(row))
    if not table:
        raise TableError("the mapping file has no header row. Head its columns 'file' and 'student'")
    file_column, student_column = _columns(table.header)
    directory, files_in = Directory(roster), _files_by_key(paths)
    said: Settled = {}
    for row in table.rows:
        if not row[student_column]:
            continue
        if (key := _key(row[file_column])) not in files_in:
            raise TableError(f"line {row.line}: there is no file {row[file_column]!r}")
        new = _students(row[student_column], row.line, directory)
        old = said.setdefault(key, new)
        if old != new and not (old and new):
            raise TableError(f"line {row.line} contradicts an earlier line")
        said[key] = old | new if old and new else new
    widest_first = sorted(said, key=lambda key: (-len(files_in[key]), len(key)))
    return {path: said[key] for key in widest_first for path in files_in[key]}


def _columns(header: Row) -> tuple[int | None, int | None]:
    headings = [fold(cell[:20]) for cell in header.cells]
    file, student = (
        next((at for at, heading in enumerate(headings) if heading in known), None)
        for known in (FILE_HEADINGS, STUDENT_HEADINGS)
    )
    return file, student


def _key(path: str) -> str:
    """Apostrophes are dropped, because the template has them before what looks like a formula."""
    return exact(path).replace("'", "").replace("\\", "/").strip("/")


def _files_by_key(paths: Collection[str]) -> dict[str, list[str]]:
    """Each file under its path and its folders, with or without the folder that is around them all."""
    top = posixpath.commonpath([posixpath.dirname(path) for path in paths] or [""])
    files: dict[str, list[str]] = {}
    for path in paths:
        forms = [form.split("/") for form in (path, path.removeprefix(top + "/"))]
        for key in {_key("/".join(parts[: end + 1])) for parts in forms for end in range(len(parts))}:
            files.setdefault(key, []).append(path)
    return files


def _students(cell: str, line: int, directory: Directory) -> Students | None:
    text = cell.removeprefix("'")
    by_id = directory.find("exact id", exact(text)) or directory.find(
        "exact id", f"#{exact(text)}"
    )  # Brightspace
    if own := frozenset(student for student in by_id if exact(student.id) == exact(text)):
        return own
    if exact(text) in WORDS:
        return WORDS[exact(text)]
    fit = directory.one_of(by_id or directory.named(text)) or directory.group(text)
    if not fit and "+" in text[:1000]:
        return NOBODY.union(*(_students(part, line, directory) or () for part in text.split("+")))
    if not fit or fit.doubt:
        reason = f"the file {fit.doubt}" if fit else f"{text.strip()!r} is not on the roster"
        raise TableError(f"line {line}: {reason}. Give the student's ID, or 'ignore'")
    return fit.students
