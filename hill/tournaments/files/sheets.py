"""A tournament's CSV files. Start at ranking_csv() and grades_csv()."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from hill.rules.fighting import Tallies
from hill.spreadsheet import Cell, csv_bytes, csv_text_as_is, safe_cell
from hill.tournaments.files.roster import Student
from hill.tournaments.judging import Outcome, played_in_parts
from hill.tournaments.model import Tournament
from hill.tournaments.stages import Results, Stage

ROWS_IN_A_CHUNK = 1000


@dataclass(frozen=True)
class GradeLine:
    student: Student
    entrant: str | None
    """The entry that counts for the student. Teammates share one."""
    status: str = ""
    """Such as "disqualified". By default "ranked" or "sent nothing"."""
    warrior: str = ""
    """The warrior's real name, if the tournament knows it by a pseudonym."""


def ranking_csv(outcome: Outcome, files: Mapping[str, str] | None = None) -> bytes:
    """`files` adds a column with each entrant's file."""
    tables = outcome.tables if len(outcome.tables) > 1 else {}
    parts = {name: {row.entrant: row for row in table} for name, table in tables.items()}
    header = ["rank", "entrant", "name", "score", "author", "margin", "best_rank", "worst_rank"]
    header += ["win_percent", "tie_percent", "loss_percent"]
    header += [f"{column}_{name}" for name in parts for column in ("rank", "score")]
    rows = []
    for row in outcome.ranking:
        cells: list[Cell] = [row.rank, row.entrant, row.name, round(row.score, 4), row.author]
        cells += [round(row.margin, 2), row.best_rank, row.worst_rank]
        cells += [round(share, 2) for share in (row.wins, row.ties, row.losses)]
        for part in parts.values():
            cells += [part[row.entrant].rank, round(part[row.entrant].score, 4)]
        rows.append([*cells, files[row.entrant]] if files else cells)
    return csv_bytes([*header, "file"] if files else header, rows)


def grades_csv(tournament: Tournament, outcome: Outcome, lines: Iterable[GradeLine]) -> bytes:
    """A row for each line, keyed by student ID. Whoever has no ranked entry gets 0."""
    header = ["student_id", "student", "team", "mark", "status", "entrant", "warrior", "rank", "score"]
    header += ["rank_marks", "threshold_marks", *(f"against_{o.entrant}" for o in tournament.opponents)]
    placings = {row.entrant: row for row in outcome.ranking}
    rows = []
    for line in lines:
        cells: list[Cell] = [line.student.id, line.student.name, line.student.team]
        if line.entrant in placings:
            row, mark = placings[line.entrant], outcome.marks[line.entrant]
            cells += [round(mark.total, 2), line.status or "ranked", row.entrant]
            cells += [line.warrior or row.name, row.rank]
            figures = (row.score, mark.for_rank, mark.for_thresholds, *mark.against.values())
            cells += [round(figure, 2) for figure in figures]
        else:
            cells += [0, line.status or "sent nothing", line.entrant, line.warrior]
        rows.append(cells + [None] * (len(header) - len(cells)))
    return csv_bytes(header, rows)


def stream_matches_csv(tournament: Tournament, results: Results, outcome: Outcome) -> Iterator[bytes]:
    """A row for each match, with pMARS's options. Entrants with identical code are joined by "="."""
    senders: dict[tuple[int, str], dict[str, None]] = {}
    for entry in tournament.entries + tournament.opponents:
        for warrior in entry.warriors.values():
            senders.setdefault((warrior.core_size, warrior.digest), {})[entry.entrant] = None
    yield csv_bytes(["stage", "entrants", "tallies", "command"], [])
    labels: dict[str, list[str]] = {}
    for stage, tallies in played_in_parts(tournament, results, outcome):
        if stage.key not in labels:
            labels[stage.key] = [" = ".join(senders[each.core_size, each.digest]) for each in stage.warriors]
        for rows in _match_rows(stage, tallies, labels[stage.key]):
            yield csv_text_as_is(rows).encode(errors="replace")


def _match_rows(stage: Stage, tallies: Tallies, labels: list[str]) -> Iterator[list[tuple[Cell, ...]]]:
    """The rows in chunks, with the cells that hold users' text made safe."""
    key = safe_cell(stage.key)
    options = f"pmars {' '.join(replace(stage.rules, dialect='94').pmars_options())} -r {stage.rounds}"
    tallies_format = " | ".join([" ".join(["%d"] * tallies.shape[2])] * tallies.shape[1])
    ending = " -P" if stage.permute else ""
    columns = stage.seats, stage.positions, tallies.reshape(len(stage), -1)
    for start in range(0, len(stage), ROWS_IN_A_CHUNK):
        chunk = (column[start : start + ROWS_IN_A_CHUNK].tolist() for column in columns)
        yield [
            (
                key,
                safe_cell(" | ".join([labels[seat] for seat in seats])),
                tallies_format % tuple(counts),
                f"{options} -F {position}{ending}",
            )
            for seats, position, counts in zip(*chunk, strict=True)
        ]
