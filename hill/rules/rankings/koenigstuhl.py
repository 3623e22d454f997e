"""Rank as the Koenigstuhl hills do, where results against the best warriors count most.

Step k scores everyone against the best n / k warriors so far, and has the weight 1 / k.
"""

import numpy as np

from hill.rules.rankings import Points, Ranking
from mars.analysis.margins import Floats

SMALLEST_GROUP = 51


def mean_points(points: Points, self_fights: bool) -> Floats:
    return _take_steps(points, self_fights)[0]


def match_weights(points: Points, self_fights: bool) -> Floats:
    _, shares, groups = _take_steps(points, self_fights)
    return np.asarray(np.einsum("ki,kj->ij", shares, groups))  # `@` would start threads on the fighting cores


def _take_steps(points: Points, self_fights: bool) -> tuple[Floats, Floats, Floats]:
    """The means. Then, by step and warrior: the weight of each of its matches, and 1 if it is an opponent."""
    count = len(points)
    steps = max(1, count // SMALLEST_GROUP)
    groups, shares = np.zeros((2, steps, count))
    total, against_group = np.zeros(count), points.sum(axis=1)
    last_group = np.ones(count)
    for step, group in enumerate(groups, 1):
        group[np.argsort(-total, kind="stable")[: count // step]] = 1
        # A group is mostly part of the last, so only the difference is summed.
        against_group += points.compress(group > last_group, axis=1).sum(axis=1)
        against_group -= points.compress(group < last_group, axis=1).sum(axis=1)
        opponents = np.maximum(count // step - group * (not self_fights), 1)
        shares[step - 1] = 1 / (step * opponents)
        total += against_group / (step * opponents)
        last_group = group
    weight = sum(1 / step for step in range(1, steps + 1))
    return total / weight, shares / weight, groups


RANKING = Ranking("Koenigstuhl-style", mean_points, match_weights)
