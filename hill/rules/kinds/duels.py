"""The usual kind of hill: every warrior fights every other, one on one."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from hill.rules.kinds import Entrants, HillKind, MatchResult, Ranker
from hill.rules.rankings import RANKINGS, Points
from hill.rules.scoring import TableRow, points_by_outcome, ranked
from hill.rules.seeds import draw_position
from mars.analysis.margins import Floats, margin, score_variance

if TYPE_CHECKING:
    from hill.rules.terms import Terms

DUEL = np.dtype([("first", "<i8"), ("second", "<i8"), ("wins", "<i4"), ("ties", "<i4")])
"""One match in a scorecard, from the first warrior's side."""
BLOCK_DUELS = 2**16  # worked on at a time, so that a large hill's arrays stay small and in the cache


class DuelHill(HillKind):
    has_duels = True
    warriors_in_core = 2

    def matches(self, challenger: int | None, opponents: Sequence[int]) -> list[Entrants]:
        if challenger is None:
            return []
        return [(challenger, each) for each in [*opponents, *[challenger] * self.terms.self_fights]]

    def position(self, seed: str, entrants: Entrants) -> int:
        return draw_position(self.terms.rules, seed, entrants[1])

    def scorecard(self, matches: Sequence[MatchResult]) -> bytes:
        return np.array(
            [(each.first_id, each.second_id, each.wins, each.ties) for each in matches], DUEL
        ).tobytes()

    def ranker(
        self, ids: Sequence[int], scorecards: Iterable[bytes], matches: Sequence[MatchResult]
    ) -> Ranker:
        return DuelResults(self.terms, ids, duels_in_blocks(scorecards)).table


def duels_in_blocks(scorecards: Iterable[bytes]) -> Iterator[NDArray[np.void]]:
    """The duels of these scorecards, about BLOCK_DUELS at a time."""
    block = bytearray()
    for scorecard in scorecards:
        block += scorecard
        if len(block) >= BLOCK_DUELS * DUEL.itemsize:
            yield np.frombuffer(block, DUEL)
            block = bytearray()
    yield np.frombuffer(block, DUEL)


def duels_against(opponents: Collection[int], scorecards: Mapping[int, bytes]) -> dict[int, bytes]:
    """Each scorecard with only its matches against these warriors, in the order of their ids."""
    present, kept = np.fromiter(opponents, np.int64), {}
    for warrior_id, scorecard in scorecards.items():
        duels = np.frombuffer(scorecard, DUEL)
        duels = duels[np.isin(duels["second"], present)]
        kept[warrior_id] = duels[duels["second"].argsort()].tobytes()
    return kept


class DuelResults:
    """The wins and ties of each pair. Matches against warriors outside `warrior_ids` are left out."""

    def __init__(
        self, terms: "Terms", warrior_ids: Sequence[int], blocks: Iterable[NDArray[np.void]]
    ) -> None:
        self._terms = terms
        ids = np.array(warrior_ids, np.int64)
        self._below_lowest = min(warrior_ids, default=0) - 1
        # One spare row and column take the matches of those outside.
        self._place_by_id = np.full(ids.max(initial=0) - self._below_lowest + 2, len(ids))
        self._place_by_id[ids - self._below_lowest] = np.arange(len(ids))
        side = len(ids) + 1
        wins, ties = np.zeros((2, side * side), np.min_scalar_type(terms.rounds))
        for duels in blocks:
            first, second = self._places(duels["first"]), self._places(duels["second"])
            own, mirrored = first * side + second, second * side + first
            won, tied = duels["wins"].astype(wins.dtype), duels["ties"].astype(ties.dtype)
            wins[mirrored] = terms.rounds - won - tied
            wins[own] = won  # last, so that a self-fight counts its first copy
            ties[own] = ties[mirrored] = tied
        self._wins, self._ties = wins.reshape(side, side), ties.reshape(side, side)

    def _places(self, warrior_ids: NDArray[np.int64]) -> NDArray[np.int64]:
        """Each warrior's row and column. A look-up table is far quicker than a search for each match."""
        return self._place_by_id.take(warrior_ids - self._below_lowest, mode="clip")

    def table(self, warrior_ids: Sequence[int]) -> list[TableRow]:
        if not warrior_ids:
            return []
        terms, index = self._terms, self._places(np.array(warrior_ids))
        ranking, count = RANKINGS[terms.ranking], len(index)
        worth = points_by_outcome(2, terms.sole_survivor)
        points, (won, tied) = np.empty((count, count), np.int32), np.empty((2, count), np.int64)
        for rows, wins, ties in self._in_blocks(index):
            points[rows] = worth[0] * wins + worth[1] * ties
            won[rows], tied[rows] = wins.sum(axis=1), ties.sum(axis=1)
        played = terms.rounds * (count - (not terms.self_fights))
        shares = 100 * np.array([won, played - won - tied, tied]) / max(played, 1)
        scores = 100 * ranking.mean_points(points, terms.self_fights) / terms.rounds
        margins = np.zeros(count) if terms.permute else self._margins(index, points)
        return ranked(warrior_ids, scores, shares, margins)

    def _margins(self, index: NDArray[np.int64], points: Points) -> Floats:
        terms, totals = self._terms, np.empty(len(index))
        worth = points_by_outcome(2, terms.sole_survivor)
        weights = RANKINGS[terms.ranking].match_weights(points, terms.self_fights)
        for rows, wins, ties in self._in_blocks(index):
            variances = score_variance(np.dstack([wins, ties, terms.rounds - wins - ties]), worth)
            if not terms.self_fights:
                np.fill_diagonal(variances[:, rows], 0)
            totals[rows] = (variances * np.broadcast_to(weights, points.shape)[rows] ** 2).sum(axis=1)
        return 100 * margin(totals)

    def _in_blocks(self, index: NDArray[np.int64]) -> Iterator[tuple[slice, Points, Points]]:
        """The wins and ties among the warriors at these places, some rows at a time."""
        height = BLOCK_DUELS // len(index) + 1
        for top in range(0, len(index), height):
            rows = slice(top, top + height)
            wins, ties = (counts[index[rows]].take(index, axis=1) for counts in (self._wins, self._ties))
            yield rows, wins.astype(np.int32), ties.astype(np.int32)


KIND = DuelHill
