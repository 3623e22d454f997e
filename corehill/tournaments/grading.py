"""The roster, the mapping file and the marks of `corehill tournament run`. Start at Grading."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

import click

import mars
from corehill.tournaments.display import print_list
from corehill.tournaments.files import read_limited, write
from hill.tournaments.files import sheets
from hill.tournaments.files.download import SentFile
from hill.tournaments.files.gradebook import read_gradebook
from hill.tournaments.files.grades import grade_lines
from hill.tournaments.files.hand_ins import SendersFiles, SortedDownload, sort_download
from hill.tournaments.files.mapping import mapping_template, read_mapping
from hill.tournaments.files.roster import read_roster
from hill.tournaments.files.submissions import Submission
from hill.tournaments.files.tables import MAX_TABLE_BYTES, TableError
from hill.tournaments.judging import Outcome
from hill.tournaments.model import Setup, Tournament


class Grading:
    """Reads the roster at once, so that its faults are found before any fight."""

    def __init__(
        self, grades: Path | None, roster: Path | None, mapping: Path | None, gradebook: Path | None,
        assignment: str | None,
    ) -> None:  # fmt: skip
        self.grades, self.mapping, self.assignment = grades, mapping, assignment
        self.wants_gradebook = bool(gradebook or assignment)
        data = read_limited(roster, MAX_TABLE_BYTES) if roster else b""
        with _naming(roster):
            self.students = read_roster(data) if roster else []
            self.gradebook = read_gradebook(data) if roster else None
            if self.wants_gradebook:
                if not self.gradebook:
                    raise TableError(
                        "this is neither Moodle's grading worksheet nor Canvas's gradebook export"
                    )
                self.gradebook.column(assignment)
        self.gradebook_path = gradebook
        if self.gradebook and not gradebook:
            self.gradebook_path = self._beside_grades(self.gradebook.system.lower())

    def hand_ins(self, files: Sequence[SentFile], setup: Setup) -> list[SendersFiles]:
        """Stops the command unless every file has an owner."""
        settled = {}
        if self.mapping:
            with _naming(self.mapping):
                data = read_limited(self.mapping, MAX_TABLE_BYTES)
                settled = read_mapping(data, [file.path for file in files], self.students)
        found = sort_download(files, setup, self.students, settled)
        for reason in dict.fromkeys(found.passed_over.values()):
            paths = [path for path, why in found.passed_over.items() if why == reason]
            print_list(f"Passed over, since {reason}", paths)
        if found.unplaced:
            self._stop(found)
        return found.hand_ins

    def write_grades(
        self, tournament: Tournament, outcome: Outcome, submissions: Sequence[Submission]
    ) -> None:
        if not self.grades:
            return
        lines = grade_lines(self.students, submissions, outcome)
        write(self.grades, sheets.grades_csv(tournament, outcome, lines))
        unranked = [line for line in lines if line.student.id and line.entrant not in outcome.marks]
        print_list("These get 0", [f"{line.student}: {line.status or 'sent nothing'}" for line in unranked])
        if not (self.gradebook and self.gradebook_path):
            return
        totals = {entrant: mark.total for entrant, mark in outcome.marks.items()}
        marks = {line.student: totals.get(line.entrant or "") for line in lines if line.student.id}
        try:
            filled = self.gradebook.fill(marks, self.assignment)
        except TableError as error:
            message = mars.printable(f"{self.gradebook_path} was not written: {error}")
            if self.wants_gradebook:
                raise click.ClickException(message) from None
            click.echo(
                message + (" (see --assignment)" if self.gradebook.system == "Canvas" else ""), err=True
            )
            return
        write(self.gradebook_path, filled.data)
        print_list(f"Before you import it into {self.gradebook.system}", filled.notes)

    def _stop(self, found: SortedDownload) -> NoReturn:
        lines = ["no grades were written, because it is not clear whose these files are:"]
        lines += [f"  {path} {reason}" for path, reason in found.unplaced.items()]
        if found.with_nothing:
            lines += ["These students have nothing so far:", *(f"  {each}" for each in found.with_nothing)]
        path = self.mapping or self._beside_grades("mapping")
        if not path.exists():
            path.write_bytes(mapping_template(found.unplaced))
        lines.append(
            f"In {path}, give each of these files a student's ID, or 'ignore', under the headings "
            f"'file' and 'student'. Then run this again with --mapping {path}"
        )
        raise click.ClickException(mars.printable("\n".join(lines)))

    def _beside_grades(self, word: str) -> Path:
        assert self.grades
        return self.grades.with_name(f"{self.grades.stem}-{word}.csv")


@contextmanager
def _naming(path: Path | None) -> Iterator[None]:
    try:
        yield
    except TableError as error:
        raise TableError(f"{path}: {error}") from None
