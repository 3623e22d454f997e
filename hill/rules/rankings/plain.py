"""Rank by the mean over all opponents."""

from hill.rules.rankings import Points, Ranking
from mars.analysis.margins import Floats


def mean_points(points: Points, self_fights: bool) -> Floats:
    totals: Floats = points.sum(axis=1)
    return totals / _opponents(points, self_fights)


def match_weights(points: Points, self_fights: bool) -> float:
    return 1 / _opponents(points, self_fights)


def _opponents(points: Points, self_fights: bool) -> int:
    return max(len(points) - (not self_fights), 1)


RANKING = Ranking("Plain", mean_points, match_weights)
