"""A melee hill: all its warriors fight in one core. One that then leaves has still shaped the scores."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from hill.errors import InvalidError
from hill.rules.kinds import Entrants, HillKind, MatchResult, Ranker
from hill.rules.scoring import TableRow, points_by_outcome, ranked
from hill.rules.seeds import draw_position
from mars.analysis.margins import margin, score_variance

if TYPE_CHECKING:
    from hill.rules.terms import Terms


class MeleeHill(HillKind):
    has_duels = False

    def __init__(self, terms: "Terms") -> None:
        if not terms.size or terms.permute or terms.self_fights or terms.ranking != "plain":
            raise InvalidError("A melee hill needs a size, sampled rounds, plain ranking and no self-fights.")
        super().__init__(terms)
        self.warriors_in_core = terms.size + 1

    def matches(self, challenger: int | None, opponents: Sequence[int]) -> list[Entrants]:
        entrants = (*([challenger] if challenger else []), *sorted(opponents))
        return [entrants] if len(entrants) > 1 else []

    def position(self, seed: str, entrants: Entrants) -> int:
        return draw_position(self.terms.rules, seed)

    def scorecard(self, matches: Sequence[MatchResult]) -> bytes:
        return b""  # every step fights a new melee

    def ranker(
        self, ids: Sequence[int], scorecards: Iterable[bytes], matches: Sequence[MatchResult]
    ) -> Ranker:
        if not matches:  # a warrior alone has fought nobody
            return lambda warrior_ids: [TableRow(each, 0, 0, 0, 0, 0) for each in warrior_ids]
        (match,) = matches
        duel = [match.wins, match.ties, self.terms.rounds - match.wins - match.ties]
        return partial(
            self._table, dict(zip(match.entrants, match.melee_tallies or [duel, duel[::-1]], strict=True))
        )

    def _table(self, tally_of: dict[int, list[int]], warrior_ids: Sequence[int]) -> list[TableRow]:
        if not warrior_ids:
            return []
        rounds = self.terms.rounds
        tallies = np.array([tally_of[warrior_id] for warrior_id in warrior_ids])
        worth = points_by_outcome(len(tally_of), self.terms.sole_survivor)
        shares = 100 * np.array([tallies[:, 0], tallies[:, -1], tallies[:, 1:-1].sum(axis=1)]) / rounds
        scores = 100 * (tallies @ worth / rounds)
        return ranked(warrior_ids, scores, shares, 100 * margin(score_variance(tallies, worth)))


KIND = MeleeHill
