"""Rank a large hill from each warrior's running totals, and not from every pair. Start at TotalsRanker."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from hill.rules.kinds.duels import DUEL, duels_in_blocks
from hill.rules.scoring import TableRow, points_by_outcome, ranked
from hill.rules.terms import Terms
from mars.analysis.margins import margin, score_variance

SMALLEST_HILL = 100  # below this, reading every pair costs less than storing totals
MAX_LEAVERS = 20  # for more, looking up their duels costs more than reading every scorecard
TOTAL = np.dtype([("id", "<i8"), ("wins", "<i8"), ("ties", "<i8"), ("variances", "<f8", 2)])
"""One warrior's sums. It has a variance for each way to pay ties, because that can change under it."""


def is_large_hill(terms: Terms, population: int) -> bool:
    return terms.kind.has_duels and population >= SMALLEST_HILL


def suits_totals(terms: Terms, population: int) -> bool:
    """Only the plain ranking is a sum. The others weigh each pair by the present order."""
    return terms.ranking == "plain" and is_large_hill(terms, population)


class TotalsRanker:
    """A Ranker that gives the same tables as DuelResults.

    `known` is what packed() gave after an earlier step. It names its warriors, so it is never wrongly used.
    The challenger's duels are added to it, and those of warriors that leave are taken away.
    Residents' scorecards are read only if that does not give these warriors, as after an import.
    `duels_between` gives the duels of some warriors with some others, packed as a scorecard is.
    """

    def __init__(
        self,
        terms: Terms,
        known: bytes,
        challengers: bytes,
        residents: Callable[[], Iterable[bytes]],
        duels_between: Callable[[list[int], list[int]], bytes],
    ) -> None:
        self._terms, self._challengers = terms, challengers
        self._residents, self._duels_between = residents, duels_between
        self._known = self._latest = np.frombuffer(known, TOTAL)

    def __call__(self, warrior_ids: Sequence[int]) -> list[TableRow]:
        terms, totals = self._terms, self._totals(warrior_ids)
        self._latest = totals
        won, tied, worth = totals["wins"], totals["ties"], points_by_outcome(2, terms.sole_survivor)
        opponents = len(totals) - (not terms.self_fights)
        played = terms.rounds * opponents
        shares = 100 * np.array([won, played - won - tied, tied]) / max(played, 1)
        scores = 100 * ((worth[0] * won + worth[1] * tied) / max(opponents, 1)) / terms.rounds
        margins = 100 * margin(totals["variances"][:, int(terms.sole_survivor)]) / max(opponents, 1)
        return ranked(warrior_ids, scores, shares, margins)

    def packed(self) -> bytes:
        """The totals behind the last table."""
        return self._latest.tobytes()

    def _totals(self, warrior_ids: Sequence[int]) -> NDArray[np.void]:
        totals = np.zeros(len(warrior_ids), TOTAL)
        totals["id"] = warrior_ids
        challenger = np.frombuffer(self._challengers, DUEL)["first"][:1]
        residents = totals["id"][~np.isin(totals["id"], challenger)]
        known = self._known_among(residents)
        if known is not None and np.array_equal(known["id"], totals["id"][: len(residents)]):
            totals[: len(known)] = known
            self._add(totals, [self._challengers])
        else:
            self._add(totals, chain(self._residents(), [self._challengers]))
        return totals

    def _known_among(self, residents: NDArray[np.int64]) -> NDArray[np.void] | None:
        """The known totals without all other warriors, or None if their duels cannot be taken away."""
        stays = np.isin(self._known["id"], residents)
        leavers = self._known["id"][~stays]
        if not len(leavers):
            return self._known
        if len(leavers) > MAX_LEAVERS:
            return None
        duels = self._duels_between(leavers.tolist(), self._known["id"][stays].tolist())
        if len(duels) != DUEL.itemsize * len(leavers) * stays.sum():  # retention may have deleted some
            return None
        totals = self._known.copy()
        self._add(totals, [duels], sign=-1)
        return totals[stays]

    def _add(self, totals: NDArray[np.void], scorecards: Iterable[bytes], sign: int = 1) -> None:
        """Add the duels that are between these warriors."""
        if not len(totals):
            return
        ids, terms = totals["id"], self._terms
        below_lowest = ids.min() - 1
        places = np.full(ids.max() - below_lowest + 2, -1)
        places[ids - below_lowest] = np.arange(len(ids))
        for duels in duels_in_blocks(scorecards):
            first, second = (
                places.take(duels[side] - below_lowest, mode="clip") for side in ("first", "second")
            )
            tallies = np.column_stack(
                [duels["wins"], duels["ties"], terms.rounds - duels["wins"] - duels["ties"]]
            )
            counts = (first >= 0) & (second >= 0)
            as_second = counts & (first != second)  # a self-fight counts its first copy
            for rows, own in (
                (first[counts], tallies[counts]),
                (second[as_second], tallies[as_second, ::-1]),
            ):
                np.add.at(totals["wins"], rows, sign * own[:, 0].astype(np.int64))
                np.add.at(totals["ties"], rows, sign * own[:, 1].astype(np.int64))
                for sole in () if terms.permute else (False, True):
                    variances = score_variance(own, points_by_outcome(2, sole))
                    np.add.at(totals["variances"][:, int(sole)], rows, sign * variances)
