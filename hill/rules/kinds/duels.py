"""The usual kind of hill: every warrior fights every other, one on one."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from hill.rules.kinds import Entrants, HillKind, MatchResult, Ranker
from hill.rules.rankings import RANKINGS
from hill.rules.scoring import TableRow, points_by_outcome, ranked
from hill.rules.seeds import draw_position
from mars.analysis.margins import margin, score_variance

if TYPE_CHECKING:
    from hill.rules.terms import Terms

DUEL = np.dtype([("first", "<i8"), ("second", "<i8"), ("wins", "<i4"), ("ties", "<i4")])
"""One match in a scorecard, from the first warrior's side."""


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
        return DuelResults(self.terms, ids, np.frombuffer(b"".join(scorecards), DUEL)).table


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

    def __init__(self, terms: "Terms", warrior_ids: Sequence[int], duels: NDArray[np.void]) -> None:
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
        """Each warrior's row and column. A look-up table is far quicker than a search for each match."""
        place_by_id = np.full(self._ids.max(initial=0) - self._below_lowest + 2, len(self._ids), np.int32)
        place_by_id[self._ids - self._below_lowest] = np.arange(len(self._ids))
        return place_by_id.take(warrior_ids - self._below_lowest, mode="clip")

    def table(self, warrior_ids: Sequence[int]) -> list[TableRow]:
        if not warrior_ids:
            return []
        terms, index = self._terms, self._places(np.array(warrior_ids))
        ranking = RANKINGS[terms.ranking]
        wins, ties = (counts[index].take(index, axis=1) for counts in (self._wins, self._ties))
        worth = points_by_outcome(2, terms.sole_survivor)
        points = worth[0] * wins + worth[1] * ties
        margins = np.zeros(len(index))
        if not terms.permute:
            variances = score_variance(np.dstack([wins, ties, terms.rounds - wins - ties]), worth)
            if not terms.self_fights:
                np.fill_diagonal(variances, 0)
            weights = ranking.match_weights(points, terms.self_fights)
            margins = 100 * margin((variances * weights**2).sum(axis=1))
        played = terms.rounds * (len(index) - (not terms.self_fights))
        won, tied = wins.sum(axis=1), ties.sum(axis=1)
        shares = 100 * np.array([won, played - won - tied, tied]) / max(played, 1)
        scores = 100 * ranking.mean_points(points, terms.self_fights) / terms.rounds
        return ranked(warrior_ids, scores, shares, margins)


KIND = DuelHill
