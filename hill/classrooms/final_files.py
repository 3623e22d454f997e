"""The files of a finished final. Start at grades_csv(), fill_gradebook() and matches_csv()."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, islice
from typing import cast

import numpy as np
from sqlalchemy.orm import Session

from hill.classrooms.entries import Entrant, entrants_of
from hill.classrooms.final_matches import stage_parts
from hill.classrooms.loose_ends import loose_ends_of
from hill.classrooms.members import as_listed
from hill.classrooms.results import Final
from hill.classrooms.stored_results import TALLY, read_tallies
from hill.errors import InvalidError
from hill.rules.fighting import Tallies
from hill.storage.database import Database
from hill.storage.models import Classroom
from hill.tournaments.files import bundle, report, sheets
from hill.tournaments.files.gradebook import Filled, read_gradebook
from hill.tournaments.files.roster import Student
from hill.tournaments.stages import Results, Stage

PARTS_AT_ONCE = 5  # up to 150,000 matches, which take some 20 MB while they are read


def grades_csv(session: Session, classroom: Classroom, final: Final) -> bytes:
    loose_ends_of(session, classroom).check_settled()
    lines = {}
    for entrant in entrants_of(session, classroom):
        was_late = entrant.late and not entrant.counted
        status = "disqualified" if entrant.is_disqualified else "late" if was_late else ""
        for member in entrant.members:
            warrior = "" if status else _warrior_name(classroom, entrant)
            lines[member.id] = sheets.GradeLine(as_listed(member), entrant.label, status, warrior)
    return sheets.grades_csv(final.tournament, final.outcome, [lines[each] for each in sorted(lines)])


def ranking_csv(session: Session, classroom: Classroom, final: Final) -> bytes:
    """For staff, so it names the warriors and students behind pseudonyms."""
    by_label = {each.label: each for each in entrants_of(session, classroom)}
    ranking = [
        replace(row, name=_warrior_name(classroom, entrant), author=entrant.names)
        for row in final.outcome.ranking
        if (entrant := by_label.get(row.entrant))
    ]
    return sheets.ranking_csv(replace(final.outcome, ranking=ranking))


def fill_gradebook(
    session: Session, classroom: Classroom, final: Final, data: bytes, assignment: str
) -> Filled:
    """Moodle's worksheet or Canvas's export, with the marks. Its notes name everyone who gets none."""
    (loose_ends := loose_ends_of(session, classroom)).check_settled()
    if (gradebook := read_gradebook(data)) is None:
        raise InvalidError("That is neither Moodle's grading worksheet nor Canvas's gradebook export.")
    marks: dict[Student, float | None] = {}
    for entrant in entrants_of(session, classroom):
        mark = final.outcome.marks.get(entrant.label)
        total = mark.total if mark else 0.0 if entrant.is_disqualified else None
        marks |= dict.fromkeys(map(as_listed, entrant.members), total)
    filled = gradebook.fill(marks, assignment or None)
    return replace(filled, notes=[*filled.notes, *loose_ends.warnings()])


def matches_csv(database: Database, final: Final) -> Iterator[bytes]:
    return sheets.stream_matches_csv(final.tournament, _results_on_demand(database, final), final.outcome)


def bundle_json(database: Database, final: Final) -> bytes:
    """A bundle holds only a hash of each stage's results, so they need never be in memory together."""
    hashes: dict[str, hashlib._Hash] = defaultdict(hashlib.sha256)
    for part, tallies in _with_tallies(database, final, stage_parts(final)):
        hashes[part.key].update(tallies.astype(TALLY).tobytes())
    content = json.loads(bundle.export(final.tournament, {}, final.outcome))
    content["result_hashes"] = {key: hashes[key].hexdigest() for key in sorted(hashes)}
    return json.dumps(content, indent=1).encode()


def report_html(database: Database, title: str, final: Final) -> bytes:
    return report.render(title, final.tournament, _results_on_demand(database, final), final.outcome, None)


def _results_on_demand(database: Database, final: Final) -> Results:
    """A round robin's are read when used, each part in its own transaction, as a download may be slow."""
    results: dict[str, object] = {}
    for key, parts in groupby(stage_parts(final), key=lambda part: part.key):
        if key.startswith("round-robin/"):
            results[key] = _PartByPart(database, final, key, sum(map(len, parts)))
        else:
            [(_, results[key])] = _with_tallies(database, final, parts)
    return cast(Results, results)


class _PartByPart:
    """Stands for a round robin's tallies, for a reader that takes one slice for each of its parts in turn."""

    def __init__(self, database: Database, final: Final, key: str, matches: int) -> None:
        self.shape = matches, 2, 3
        self.parts = _with_tallies(database, final, (part for part in stage_parts(final) if part.key == key))

    def __getitem__(self, matches: slice) -> Tallies:
        _, tallies = next(self.parts)
        assert len(tallies) == matches.stop - matches.start
        return tallies


def _with_tallies(
    database: Database, final: Final, parts: Iterable[Stage]
) -> Iterator[tuple[Stage, Tallies]]:
    """Read several parts of a stage together, because each reading passes over all the stage's blocks."""
    for _, of_stage in groupby(parts, key=lambda part: part.key):
        while group := list(islice(of_stage, PARTS_AT_ONCE)):
            seats, positions = (
                np.concatenate([getattr(part, name) for part in group]) for name in ("seats", "positions")
            )
            with database.read() as session:
                tallies = read_tallies(
                    session, final.results_key, replace(group[0], seats=seats, positions=positions)
                )
            ends = np.cumsum(list(map(len, group)))
            yield from zip(group, np.split(tallies, ends[:-1]), strict=True)


def _warrior_name(classroom: Classroom, entrant: Entrant) -> str:
    counted = (entrant.counted.get(each.name) for each in classroom.setup.rule_sets)
    return " / ".join(dict.fromkeys(each.name for each in counted if each))
