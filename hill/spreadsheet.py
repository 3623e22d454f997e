"""Write CSV that is safe to open in a spreadsheet. Start at csv_bytes()."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

Cell = str | int | float | None

# Where the list separator is a semicolon or a tab, a spreadsheet starts a new cell inside ours.
FORMULA_START = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[^\S\t\r\n]*+\"*+[=+\-@\uff1d\uff0b\uff0d\uff20])")
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def safe_cell(cell: Cell) -> Cell:
    """Users' text that would run as a formula gets an apostrophe before it. Numbers stay numbers."""
    if not isinstance(cell, str):
        return cell
    return FORMULA_START.sub("'", CONTROL_CHARACTERS.sub(" ", cell))


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    """UTF-8, always with a byte order mark, which Excel needs to read accents."""
    return csv_text([header, *rows]).encode("utf-8-sig", errors="replace")


def csv_text(rows: Iterable[Sequence[Cell]]) -> str:
    return csv_text_as_is(map(safe_cell, row) for row in rows)


def csv_text_as_is(rows: Iterable[Iterable[Cell]]) -> str:
    """For a very large file, whose writer has put each cell with users' text through safe_cell() itself."""
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue()
