"""Points, scores, and the rows of a ranked table."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from mars import survivor_points
from mars.analysis.margins import Floats


class TableRow(NamedTuple):
    warrior_id: int
    score: float
    wins: float
    losses: float
    ties: float
    """Wins, losses and ties are percentages of all rounds."""
    margin: float
    """The score's sampling error at 95%. It is 0 where every placement is played."""


@cache  # a report asks once for each match, and the formula is parsed each time
def points_by_outcome(warriors: int, sole_survivor: bool = False) -> tuple[int, ...]:
    """The points for surviving as one of 1, 2, ... warriors, and then for dying. In a duel: 3, 1 and 0."""
    alone, *shared = survivor_points(warriors)
    return alone, *(0 if sole_survivor else points for points in shared), 0


def score_of(tally: Sequence[int], sole_survivor: bool = False) -> float:
    """One warrior's score in one match, from its row of the tallies."""
    points = points_by_outcome(len(tally) - 1, sole_survivor)
    return 100 * sum(count * worth for count, worth in zip(tally, points, strict=True)) / sum(tally)


def ranked(warrior_ids: Sequence[int], scores: Floats, shares: Floats, margins: Floats) -> list[TableRow]:
    """Best first. Of equal scores, the one named earlier wins. `shares` holds wins, losses and ties."""
    rows = map(TableRow._make, zip(warrior_ids, *np.array([scores, *shares, margins]).tolist(), strict=True))
    return sorted(rows, key=lambda row: -row.score)
