"""How far a score from sampled rounds may be from the score of all placements. Start at score_variance()."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Z_95 = 1.96


def margin(variance: ArrayLike) -> Floats:
    """Half the width of a score's 95% interval."""
    return Z_95 * np.sqrt(np.maximum(variance, 0.0))


def margin_text(margin: float) -> str:
    """To one decimal, and rounded up where it would otherwise look exact."""
    return f"{max(margin, 0.1) if margin else 0:.1f}"


def score_variance(tallies: NDArray[np.integer], scores: ArrayLike) -> Floats:
    """The variance of the score of each tally, given the score of each outcome that a tally counts."""
    return score_covariance(tallies, scores, scores)


def score_covariance(tallies: NDArray[np.integer], scores: ArrayLike, other_scores: ArrayLike) -> Floats:
    """The covariance of two scores from the same rounds, such as those of a duel's two warriors.

    One win and one loss are added to each tally (Agresti and Caffo 2000), because winning 3 rounds of 3
    is no certainty.
    """
    added = np.zeros(tallies.shape[-1])
    added[[0, -1]] = 1
    rounds = tallies.sum(axis=-1)
    chances = (tallies + added) / (rounds[..., None] + 2)

    def mean(values: ArrayLike) -> Floats:
        # Not `@`, which would start threads on the cores that fight.
        return np.asarray(np.einsum("...k,k", chances, np.asarray(values)))

    spread = mean(np.multiply(scores, other_scores)) - mean(scores) * mean(other_scores)
    return np.asarray(spread / np.maximum(rounds, 1))
