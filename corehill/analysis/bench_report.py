"""A benchmark as a table, CSV or JSON. Start at BenchReport."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import mars
from corehill.analysis.local_match import pmars_command
from hill.rules.assembling import stored_name
from hill.rules.chosen_rules import ChosenRules
from hill.spreadsheet import csv_text
from mars.analysis.benchmarks import Benchmark, OpponentScore, Score, Subtotal
from mars.analysis.margins import margin_text

COMPARISON_FIELDS = ("difference", "difference_margin", "verdict")
CSV_COLUMNS = (
    *("kind", "name", "author", "file", "group", "style", "opponents", "score", "margin"),
    *("wins", "ties", "losses", "positions", "pmars"),
)
VERDICTS = {
    "better": "It is better than the baseline",
    "worse": "It is worse than the baseline",
    "equal": "It scores exactly as the baseline does",
    "unclear": "It cannot be told from the baseline",
}


@dataclass(frozen=True)
class BenchReport:
    name: str
    chosen: ChosenRules
    result: Benchmark
    files: Sequence[str]
    """Where each opponent was read."""

    @property
    def compares(self) -> bool:
        return self.result.verdict is not None

    @property
    def pmars(self) -> str:
        return pmars_command(self.chosen, "POSITION", ["FILE", "OPPONENT"])

    def as_json(self) -> str:
        return json.dumps(self._fields(), indent=1)

    def as_csv(self) -> str:
        """A row for the total, and one for each group, style and opponent."""
        total = self._fields()
        rows: list[dict[str, Any]] = [total | {"kind": "total", "opponents": len(self.files)}]
        for kind in ("group", "style", "opponent"):
            rows += [row | {"kind": kind} for row in total[f"{kind}s"]]
        for row in rows[-len(self.files) :]:
            row["positions"] = " ".join(map(str, row["positions"]))
        columns = (*CSV_COLUMNS, *(COMPARISON_FIELDS if self.compares else ()))
        return csv_text([columns, *([_rounded(row.get(column)) for column in columns] for row in rows)])

    def as_table(self) -> str:
        result = self.result
        sections = [
            [self.chosen.summary()],
            self._opponent_lines(),
            self._subtotal_lines("Folder", result.groups),
            self._subtotal_lines("Style", result.styles),
            self._closing_lines(),
        ]
        return mars.printable("\n\n".join(filter(None, map("\n".join, sections))))

    def _fields(self) -> dict[str, Any]:
        def of(score: Score) -> dict[str, Any]:
            fields = vars(score).items()
            return {name: value for name, value in fields if self.compares or name not in COMPARISON_FIELDS}

        chosen, result = self.chosen, self.result
        rules = {
            "name": chosen.name,
            **vars(chosen.rules),
            "permute": chosen.permute,
            "formula": chosen.formula,
        }
        return {
            "name": self.name,
            "rules": rules,
            "pmars": self.pmars,
            **of(result),
            "groups": list(map(of, result.groups)),
            "styles": list(map(of, result.styles)),
            "opponents": [of(row) | {"file": file} for row, file in self._rows()],
        }

    def _rows(self) -> Iterator[tuple[OpponentScore, str]]:
        return zip(self.result.opponents, self.files, strict=True)

    def _opponent_lines(self) -> Iterator[str]:
        """Hardest first. Names go last, so that their width moves no column."""
        yield f"   Wins  Losses    Ties {self._score_heading()}    Position  Style    Opponent"
        for row, file in sorted(self._rows(), key=lambda each: each[0].score):
            first, *later = row.positions
            who = f"{stored_name(row.name)} by {stored_name(row.author)} ({stored_name(file, len(file))})"
            tally = f"{row.wins:7} {row.losses:7} {row.ties:7}"
            yield f"{tally} {self._score_cells(row)} {first:11}  {row.style or '':7}  {who}"
            if later:
                yield f"{'':26}and positions {' '.join(map(str, later))}"

    def _subtotal_lines(self, heading: str, subtotals: Sequence[Subtotal]) -> Iterator[str]:
        if subtotals:
            yield f"{'Opponents':>23} {self._score_heading()}  {heading}"
        for each in sorted(subtotals, key=lambda each: each.score):
            yield f"{each.opponents:23} {self._score_cells(each)}  {stored_name(each.name)}"

    def _score_heading(self) -> str:
        return "  Score  Margin" + "  Change  Margin" * self.compares

    def _score_cells(self, score: Score) -> str:
        cells = f"{score.score:7.1f} {margin_text(score.margin):>7}"
        if score.difference is None:
            return cells
        return f"{cells} {score.difference:+7.1f} {margin_text(score.difference_margin or 0):>7}"

    def _closing_lines(self) -> Iterator[str]:
        result = self.result
        yield (
            f"{stored_name(self.name)} scores {result.score:.1f} +/- {margin_text(result.margin)} "
            f"against {len(self.files):,} under the {self.chosen.name} rules."
        )
        if result.verdict:
            yield (
                f"{VERDICTS[result.verdict]}: {result.difference:+.1f} +/- "
                f"{margin_text(result.difference_margin or 0)}, after {result.matches:,} "
                f"match{'es' * (result.matches > 1)} against each opponent."
            )
        if result.verdict == "unclear":
            yield "A larger --max-matches may tell."
        yield f"Each match is: {self.pmars}"


def _rounded(cell: Any) -> Any:
    return round(cell, 4) if isinstance(cell, float) else cell
