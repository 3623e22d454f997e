"""Find the table in a CSV file or a workbook, as people save them. Start at read_table()."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import mars
from hill.tournaments.model import MAX_ENTRANTS, TournamentError

MAX_TABLE_BYTES = 5 * 2**20
MAX_UNPACKED_BYTES = 10 * 2**20  # the largest class, with 60 columns, is about 7 MB of XML
MAX_WORKBOOK_PARTS = 200
MAX_ROWS = 5 * MAX_ENTRANTS  # leaves room for blank and repeated rows
MAX_COLUMNS = 2000  # a gradebook has one for each assignment
MAX_TITLE_ROWS = 30
SEPARATORS = ",;\t|"


class TableError(TournamentError):
    """A roster, gradebook or mapping file that cannot be read."""


@dataclass(frozen=True)
class Row:
    line: int
    """Where the row ends, counted from 1."""
    cells: list[str]

    def __getitem__(self, column: int | None) -> str:
        """The cell without the spaces around it. Empty if there is no such column."""
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    header: Row
    rows: list[Row]
    separator: str

    def __post_init__(self) -> None:
        for row in self.rows:
            if "".join(row.cells[len(self.header.cells) :]).strip():
                raise TableError(
                    f"line {row.line} has more cells than the header. Put quotes around names with commas"
                )


HeaderScore = Callable[[Row, list[Row]], int]
"""How much a row looks like the header, given the next few rows. 0 if it cannot be."""


def read_table(data: bytes, score: HeaderScore) -> Table | None:
    """The rows under the best header, without blank rows and repeated headers. None if there is no header."""
    if len(data) > MAX_TABLE_BYTES:
        raise TableError(f"the file is larger than {MAX_TABLE_BYTES // 2**20} MB")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise TableError("this is an old or encrypted workbook. Save it as .xlsx or CSV, without a password")
    return _read_workbook(data, score) if data.startswith(b"PK\x03\x04") else _read_csv(data, score)


def _read_csv(data: bytes, score: HeaderScore) -> Table | None:
    text = mars.decode(data).rstrip(SEPARATORS + " \r\n")  # spreadsheets save any number of empty rows
    found, errors = [], []
    for separator in SEPARATORS:
        try:
            found.append(_find_header(_csv_rows(text, separator), score, separator))
        except TableError as error:  # perhaps only because this is the wrong separator
            errors.append(error)
    points, finish = max(found, key=lambda each: each[0], default=(0, None))
    if errors and not points:
        raise errors[0]
    return finish() if points and finish else None


def _csv_rows(text: str, separator: str) -> Iterator[Row]:
    # Spaces stay, because a gradebook is written back, unless they would hide an opening quote.
    hides_quotes = bool(re.search(rf'[\n{separator}] ++"[^"\r\n{separator}]', text))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=hides_quotes)
    try:
        for cells in reader:
            yield Row(reader.line_num, cells)
    except csv.Error:
        raise TableError(
            f"line {reader.line_num} has a very long cell. Is a closing quote missing?"
        ) from None


def _find_header(rows: Iterable[Row], score: HeaderScore, separator: str) -> tuple[int, Callable[[], Table]]:
    """The best header's score, and a function that reads the rest. Only the first rows are read now."""
    filled = _filled(rows)
    top = list(islice(filled, MAX_TITLE_ROWS))
    scores = [score(row, top[at + 1 : at + 4]) for at, row in enumerate(top)]

    def finish() -> Table:
        header, *rest = top[scores.index(max(scores)) :]
        return Table(header, [row for row in (*rest, *filled) if row.cells != header.cells], separator)

    return max(scores, default=0), finish


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    for count, row in enumerate(rows):
        if count == MAX_ROWS:
            raise TableError(f"line {row.line}: the file has more than {MAX_ROWS:,} rows")
        if len(row.cells) > MAX_COLUMNS:
            raise TableError(f"line {row.line} has more than {MAX_COLUMNS:,} cells")
        if any(map(str.isalnum, "".join(row.cells)[:MAX_COLUMNS])):
            yield row


def _read_workbook(data: bytes, score: HeaderScore) -> Table | None:
    import openpyxl  # slow to import

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which we do not read
            book = openpyxl.load_workbook(_unpacked(data), read_only=True, data_only=True, keep_links=False)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            found = {sheet.title: _find_header(_sheet_rows(sheet), score, ",") for sheet in sheets}
            tables = {title: finish for title, (points, finish) in found.items() if points}
            if len(tables) > 1:
                raise TableError(f"the sheets {' and '.join(map(repr, tables))} each have a list. Keep one")
            return tables.popitem()[1]() if tables else None
    except TableError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise TableError("this workbook cannot be read. Save it as .xlsx or CSV and try again") from error


def _unpacked(data: bytes) -> io.BytesIO:
    """A copy without compression. openpyxl would unpack any amount, and a zip can lie about its sizes."""
    copy, room = io.BytesIO(), MAX_UNPACKED_BYTES
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(copy, "w") as plain:
        for count, part in enumerate({part.filename: part for part in packed.infolist()}.values()):
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("unusual compression")
            with packed.open(part) as file:
                content = file.read(room + 1)
            if (room := room - len(content)) < 0 or count == MAX_WORKBOOK_PARTS:
                raise TableError("this workbook is too large when unpacked. Save the list alone, as CSV")
            if b"<!ENTITY" in content.replace(b"\0", b""):
                raise ValueError("XML entities can expand without limit")
            plain.writestr(part.filename, content)
    return copy


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # exporters state wrong ones, which would cut the list short
    blank = 0
    for line, cells in enumerate(sheet.iter_rows(), 1):
        texts = [_cell_text(cell) for cell in cells[: MAX_COLUMNS + 1]]
        while texts and not texts[-1]:
            texts.pop()
        if texts:
            yield Row(line, texts)
        elif (blank := blank + 1 + len(cells) // 100) > 20 * MAX_ROWS:
            raise TableError(f"line {line}: the sheet has too many empty rows. Save it as CSV")


def _cell_text(cell: Any) -> str:
    """A number as the sheet shows it: 7 in the format 000 is the ID 007, and never 7.0."""
    value = cell.value
    if isinstance(value, int | float) and abs(value) >= 10**15:
        return f"{value:.5E}"  # a spreadsheet keeps 15 digits, so the rest are lost
    if isinstance(value, int | float) and value == int(value):
        return str(int(value)).zfill(0 if cell.number_format.strip("0") else len(cell.number_format[:20]))
    return "" if value is None else str(value)
