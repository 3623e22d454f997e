"""Turn a match's tallies into points, using a score formula like pMARS's -=. Start at scores()."""

from collections.abc import Sequence
from functools import lru_cache

from mars.assembler.expression import Calculator
from mars.assembler.limits import MAX_EXPRESSION_CHARACTERS
from mars.assembler.log import DiagnosticLog, LineError, quote

DEFAULT_FORMULA = "(W*W-1)/S"


class FormulaError(ValueError):
    """A score formula that cannot be evaluated."""


def survivor_points(warriors: int, formula: str = DEFAULT_FORMULA) -> list[int]:
    """A survivor's points for a round with 1, 2, ... survivors. In the formula, that number is S."""
    if len(formula) > MAX_EXPRESSION_CHARACTERS:
        raise FormulaError(f"the score formula is longer than {MAX_EXPRESSION_CHARACTERS} characters")
    return list(_survivor_points(warriors, formula))


@lru_cache(maxsize=64)  # evaluating takes as long as a short match
def _survivor_points(warriors: int, formula: str) -> list[int]:
    try:
        return [
            Calculator(DiagnosticLog(), {"w": warriors, "s": survivors}).evaluate(formula)
            for survivors in range(1, warriors + 1)
        ]
    except LineError as error:
        raise FormulaError(
            f"the score formula {quote(formula)} is no whole-number expression of W and S, "
            f"such as {DEFAULT_FORMULA}: {error}"
        ) from None


def scores(tallies: Sequence[Sequence[int]], formula: str = DEFAULT_FORMULA) -> list[int]:
    """Each warrior's points, from Result.tallies."""
    points = survivor_points(len(tallies), formula)
    return [sum(rounds * worth for rounds, worth in zip(row[:-1], points, strict=True)) for row in tallies]
