"""Turn results into a ranked table. Pure functions: start at Duels.table() and Melee.table()."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hill.terms import Terms
from mars import survivor_points

CONFIDENCE_95 = 1.96
KOENIGSTUHL_SMALLEST_GROUP = 50

DUEL = np.dtype([("first", "<i8"), ("second", "<i8"), ("wins", "<i4"), ("ties", "<i4")])
"""One match, from the first warrior's side."""

Floats = NDArray[np.float64]


class Row(NamedTuple):
    warrior_id: int
    score: float
    wins: float
    losses: float
    ties: float
    """Wins, losses and ties are percentages of all rounds."""
    margin: float
    """The score's sampling error at 95%. It is 0 where every placement is played."""


@cache  # a report asks once for each match, and the formula is parsed each time
def points_by_survivors(warriors: int, sole_survivor: bool = False) -> tuple[int, ...]:
    """What a survivor earns in a round that 1, 2, ... survive. For two warriors that is 3 and 1."""
    alone, *shared = survivor_points(warriors)
    return alone, *(0 if sole_survivor else points for points in shared)


def score_of(tally: Sequence[int], sole_survivor: bool = False) -> float:
    """One warrior's score in one match, from its row of the tallies."""
    points = points_by_survivors(len(tally) - 1, sole_survivor)
    return 100 * sum(count * worth for count, worth in zip(tally[:-1], points, strict=True)) / sum(tally)


class Duels:
    """Everyone against everyone. Matches against warriors outside `warrior_ids` are left out."""

    def __init__(self, terms: Terms, warrior_ids: Sequence[int], duels: NDArray[np.void]) -> None:
        self._terms = terms
        self._ids = np.array(warrior_ids, np.int64)
        self._below_lowest = min(warrior_ids, default=0) - 1
        # One spare row and column take the matches of those outside.
        first, second = self._places(duels["first"]), self._places(duels["second"])
        wins, ties = np.zeros((2, len(self._ids) + 1, len(self._ids) + 1), np.int32)
        wins[second, first] = terms.rounds - duels["wins"] - duels["ties"]
        wins[first, second] = duels["wins"]  # last, so that a self-fight counts its first copy
        ties[first, second] = ties[second, first] = duels["ties"]
        self._wins, self._ties = wins, ties

    def _places(self, warrior_ids: NDArray[np.int64]) -> NDArray[np.int32]:
        """A table is far quicker than a search for each of a large hill's matches."""
        place_by_id = np.full(self._ids.max(initial=0) - self._below_lowest + 2, len(self._ids), np.int32)
        place_by_id[self._ids - self._below_lowest] = np.arange(len(self._ids))
        return place_by_id.take(warrior_ids - self._below_lowest, mode="clip")

    def table(self, warrior_ids: Sequence[int]) -> list[Row]:
        """Best first. Of equal scores, the one named earlier wins."""
        if not warrior_ids:
            return []
        terms, index = self._terms, self._places(np.array(warrior_ids))
        wins, ties = (counts[index].take(index, axis=1) for counts in (self._wins, self._ties))
        win_points, tie_points = points_by_survivors(2, terms.sole_survivor)
        points = win_points * wins + tie_points * ties
        mean_points, weights = self._weighted_means(points)
        margins = np.zeros(len(index))
        if not terms.permute:
            squares = (win_points**2 * wins + tie_points**2 * ties) / terms.rounds
            variances = np.maximum(squares - (points / terms.rounds) ** 2, 0)
            # Not `@`, whose threads would spin on the cores that fight.
            match_weights = np.einsum("ki,kj->ij", *weights)
            margins = _margin((variances * match_weights**2).sum(axis=1), terms.rounds)
        played = terms.rounds * (len(index) - (not terms.self_fights))
        won, tied = wins.sum(axis=1), ties.sum(axis=1)
        shares = 100 * np.array([won, played - won - tied, tied]) / max(played, 1)
        return _ranked(warrior_ids, 100 * mean_points / terms.rounds, shares, margins)

    def _weighted_means(self, points: NDArray[np.int32]) -> tuple[Floats, tuple[Floats, Floats]]:
        """Mean points in a match, and two factors whose product is each match's weight in that mean.

        Step k meets the best n / k so far, and weighs 1 / k. Plain ranking stops after step 1.
        """
        count = len(points)
        recursive = self._terms.ranking == "koenigstuhl"
        steps = max(1, count // (KOENIGSTUHL_SMALLEST_GROUP + 1)) if recursive else 1
        groups, shares = np.zeros((steps, count)), np.zeros((steps, count))
        total = np.zeros(count)
        for step in range(1, steps + 1):
            best = np.argsort(-total, kind="stable")[: count // step]
            groups[step - 1, best] = 1
            opponents = np.maximum(len(best) - groups[step - 1] * (not self._terms.self_fights), 1)
            shares[step - 1] = 1 / (step * opponents)
            total += points.take(best, axis=1).sum(axis=1) / (step * opponents)
        weight = sum(1 / step for step in range(1, steps + 1))
        return total / weight, (shares / weight, groups)


class Melee:
    """Everyone in one core. Whoever then leaves has still shaped the others' scores."""

    def __init__(self, terms: Terms, warrior_ids: Sequence[int], tallies: Sequence[Sequence[int]]) -> None:
        self._terms = terms
        self._tallies = dict(zip(warrior_ids, tallies, strict=True))

    def table(self, warrior_ids: Sequence[int]) -> list[Row]:
        if not self._tallies or not warrior_ids:  # a warrior alone has fought nobody
            return [Row(warrior_id, 0, 0, 0, 0, 0) for warrior_id in warrior_ids]
        rounds = self._terms.rounds
        tallies = np.array([self._tallies[warrior_id] for warrior_id in warrior_ids])
        worth = np.array([*points_by_survivors(len(self._tallies), self._terms.sole_survivor), 0])
        means = tallies @ worth / rounds
        margins = _margin(np.maximum(tallies @ worth**2 / rounds - means**2, 0), rounds)
        shares = 100 * np.array([tallies[:, 0], tallies[:, -1], tallies[:, 1:-1].sum(axis=1)]) / rounds
        return _ranked(warrior_ids, 100 * means, shares, margins)


def _margin(variances_per_round: Floats, rounds: int) -> Floats:
    return 100 * CONFIDENCE_95 * np.sqrt(variances_per_round / rounds)


def _ranked(warrior_ids: Sequence[int], scores: Floats, shares: Floats, margins: Floats) -> list[Row]:
    rows = map(Row._make, zip(warrior_ids, *np.array([scores, *shares, margins]).tolist(), strict=True))
    return sorted(rows, key=lambda row: -row.score)
