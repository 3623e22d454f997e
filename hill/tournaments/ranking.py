"""Sort by score, and say which ranks another seed could have swapped. Start at rank()."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hill.tournaments.model import Entry
from hill.tournaments.stages import ABSENT, Indexes
from mars.analysis.margins import Floats, margin

SCORE_DECIMALS = 9  # equal points summed in another order must still tie


@dataclass(frozen=True, eq=False)
class Scores:
    values: Floats
    covariance: Floats
    """Of the values, over seeds."""
    shares: Floats
    """[entrant, (wins, ties, losses)] in percent. In a melee: survived alone, survived with others, died."""

    def for_entries(self, program_of: Indexes) -> "Scores":
        """From scores of programs to scores of entrants."""
        # The padding is what ABSENT indexes: no points, and no variance.
        assert ABSENT == -1
        return Scores(
            np.pad(self.values, (0, 1))[program_of],
            np.pad(self.covariance, (0, 1))[np.ix_(program_of, program_of)],
            np.vstack([self.shares, [0, 0, 100]])[program_of],
        )

    @staticmethod
    def mean(parts: Sequence["Scores"]) -> "Scores":
        if len(parts) == 1:
            return parts[0]
        return Scores(
            np.mean([part.values for part in parts], axis=0),
            np.asarray(sum(part.covariance for part in parts)) / len(parts) ** 2,
            np.mean([part.shares for part in parts], axis=0),
        )


@dataclass(frozen=True)
class Placing:
    rank: int
    entrant: str
    name: str
    author: str
    score: float
    margin: float
    """Half the width of the score's 95% interval."""
    best_rank: int
    worst_rank: int
    """From best_rank to worst_rank stand those whose scores are within sampling error of this one."""
    wins: float
    ties: float
    losses: float


def rank(entries: Sequence[Entry], scores: Scores) -> list[Placing]:
    """Best score first. Equal scores share a rank (1, 2, 2, 4), and are listed by entrant."""
    values = scores.values.round(SCORE_DECIMALS)
    variances = scores.covariance.diagonal()
    placings = []
    for index, entry in enumerate(entries):
        ahead = values - values[index]
        error = margin(variances + variances[index] - 2 * scores.covariance[index])
        wins, ties, losses = scores.shares[index].tolist()
        placings.append(
            Placing(
                rank=1 + int((ahead > 0).sum()),
                entrant=entry.entrant,
                name=entry.name,
                author=entry.author,
                score=float(values[index]),
                margin=float(margin(variances[index])),
                best_rank=1 + int((ahead > error).sum()),
                worst_rank=len(entries) - int((-ahead > error).sum()),
                wins=wins,
                ties=ties,
                losses=losses,
            )
        )
    return sorted(placings, key=lambda placing: (placing.rank, placing.entrant))
