"""Write marks into Moodle's grading worksheet or Canvas's gradebook export. Start at read_gradebook().

All other cells stay as they are, even those that look like formulas, because the importers read them back.
"""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from hill.tournaments.files.columns import NUMBER, find_columns, is_canvas, moodle_maximum
from hill.tournaments.files.directory import Directory, Students, listed
from hill.tournaments.files.names import exact, fold
from hill.tournaments.files.roster import Student, roster_table, students_in
from hill.tournaments.files.tables import Row, Table, TableError

CANVAS_ASSIGNMENT = re.compile(r"(?P<title>.*) \((?P<number>\d+)\)", re.DOTALL)
EXCUSED = "ex"


@dataclass(frozen=True)
class Filled:
    data: bytes
    notes: list[str]
    """What the teacher should know before importing it."""


@dataclass(frozen=True)
class Gradebook:
    system: str
    table: Table
    maxima: dict[int, str]
    """For each column that takes marks, the most points, as written there."""
    has_byte_order_mark: bool

    @property
    def assignments(self) -> list[str]:
        """The headings of the columns that take marks."""
        return [self.table.header[column] for column in self.maxima]

    def column(self, assignment: str | None) -> int:
        """The column with this heading, title or number. Without one, the only column that it could be."""
        if self.system == "Moodle":
            if not self.maxima:
                raise TableError(
                    "this assignment is graded on a scale. Set it to points, and export it again"
                )
            return next(iter(self.maxima))
        found = [at for at in self.maxima if not assignment or exact(assignment) in self._names_of(at)]
        if len(found) != 1:
            choices = (
                ", ".join(map(repr, self.assignments)) or "none, so create it in Canvas and export again"
            )
            raise TableError(f"choose the assignment that gets the marks. The gradebook has {choices}")
        if not assignment and any(NUMBER.fullmatch(row[found[0]]) for row in self._student_rows()):
            raise TableError(f"{self.assignments[0]!r} has marks already. Choose it by name to replace them")
        return found[0]

    def fill(self, marks: Mapping[Student, float | None], assignment: str | None = None) -> Filled:
        """None is for a student without a ranked entry. They get 0, unless they have a mark there already."""
        column = self.column(assignment)
        self._check_maximum(column, max((mark or 0 for mark in marks.values()), default=0))
        listed_here = students_in(self.table)
        student_on = _pair(listed_here, list(marks))
        decimal_sign = "," if "," in self.maxima[column] else "."
        noted: dict[str, set[Student]] = {}
        rows = []
        for row in self.table.rows:
            cells = row.cells + [""] * (len(self.table.header.cells) - len(row.cells))
            if student := student_on.get(row.line):
                mark, old = marks[student], row[column]
                if old.lower() == EXCUSED or (old and mark is None):
                    noted.setdefault("Kept the mark that was there", set()).add(student)
                else:
                    cells[column] = f"{mark or 0:.2f}".replace(".", decimal_sign)
                    if old and _number(old) != _number(cells[column]):
                        noted.setdefault("Replaced an earlier mark", set()).add(student)
            elif row.line in listed_here:
                noted.setdefault("Left as it was, for want of a match", set()).add(listed_here[row.line])
            rows.append(cells)
        if missing := marks.keys() - student_on.values():
            noted["Not found in the gradebook"] = missing
        notes = [f"{what}: {listed(students, most=50)}" for what, students in noted.items()]
        return Filled(self._csv([self.table.header.cells, *rows]), notes)

    def _names_of(self, column: int) -> set[str]:
        found = CANVAS_ASSIGNMENT.fullmatch(self.table.header[column])
        return set(map(exact, (found[0], *found.groups()))) if found else set()

    def _student_rows(self) -> list[Row]:
        lines = students_in(self.table)
        return [row for row in self.table.rows if row.line in lines]

    def _check_maximum(self, column: int, highest: float) -> None:
        # Moodle's importer skips a mark over the maximum, and Canvas's takes it for extra credit.
        if (maximum := _number(self.maxima[column])) is not None and round(highest, 2) > maximum:
            raise TableError(
                f"the highest mark is {highest:g}, but {self.system} has a maximum of {maximum:g} for this "
                "assignment. Lower the marks, or raise the maximum and export the file again"
            )

    def _csv(self, rows: list[list[str]]) -> bytes:
        """Both importers read UTF-8 with commas. Canvas's also reads semicolons."""
        out = io.StringIO()
        keeps_semicolons = self.system == "Canvas" and self.table.separator == ";"
        csv.writer(out, delimiter=";" if keeps_semicolons else ",", lineterminator="\r\n").writerows(rows)
        return out.getvalue().encode("utf-8-sig" if self.has_byte_order_mark else "utf-8", errors="replace")


def read_gradebook(data: bytes) -> Gradebook | None:
    """None if this is some other class list."""
    table, has_mark = roster_table(data), data.startswith(codecs.BOM_UTF8)
    if is_canvas(table.header):
        points = next((row for row in table.rows if fold(row[0]) == "pointspossible"), Row(0, []))
        maxima = {
            at: points[at]
            for at in range(len(table.header.cells))
            if CANVAS_ASSIGNMENT.fullmatch(table.header[at]) and "read only" not in points[at]
        }
        return Gradebook("Canvas", table, maxima, has_mark)
    if find_columns(table).moodle_id is None:
        return None
    column_of = {exact(heading): at for at, heading in enumerate(table.header.cells)}
    if "grade" in column_of:  # as Moodle's importer finds it, wherever it is
        maximum_text = max(
            (row[column_of.get("maximum grade")] for row in table.rows), key=lambda cell: _number(cell) or 0
        )
        maxima = {} if "scale" in column_of else {column_of["grade"]: maximum_text}
        return Gradebook("Moodle", table, maxima, has_mark)
    if maximum := moodle_maximum(table.rows):
        return Gradebook("Moodle", table, {maximum - 1: table.rows[0][maximum]}, has_mark)
    return None


def _number(text: str) -> float | None:
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None


def _pair(rows: dict[int, Student], students: Sequence[Student]) -> dict[int, Student]:
    """Each line's student, where there is no doubt. The class may have been made from another list."""
    directory, known = Directory(students), set(students)

    def candidates(row: Student) -> Students:
        if row in known:
            return frozenset([row])
        ids = {row.id, *row.other_ids} - {row.canvas_id}
        by_id = directory.find("Canvas", row.canvas_id).union(
            *(directory.find("exact id", exact(each)) for each in ids)
        )
        by_name = directory.named(row.name)
        return by_id & by_name if by_id and by_name else by_id or by_name

    found = {row: next(iter(each)) for row in set(rows.values()) if len(each := candidates(row)) == 1}
    uses = Counter(found.values())
    return {line: found[row] for line, row in rows.items() if row in found and uses[found[row]] == 1}
