"""Decide which family deserves more time. Start at promises()."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping

from evolver.search.methods.islands.island import Island

ISLAND_GENERATIONS = 10  # what an island usually has before it
FIRST_RISE = 120  # points. The first gains from random code are by far the largest
STEADY_RISE = 7  # the points that a family then gains each time that its time grows 2.7-fold
TEMPLATE_RISE_SHARE = 0.3  # templates come tuned, so they have less to gain


def promises(
    records: Mapping[str, float],
    generations: Mapping[str, int],
    islands: Iterable[Island],
    has_templates: bool,
) -> dict[str, float]:
    """Each family's best score, less what a family usually gains in the time that it has had.

    So a family keeps its claim for as long as it rises, and one that has stopped gives way to the others.
    The unit is STEADY_RISE, so a family that is 1 behind would catch up if the leader took 2.7 times as long.
    """
    time = Counter(generations)
    for island in islands:
        time[island.family] += ISLAND_GENERATIONS
    share = TEMPLATE_RISE_SHARE if has_templates else 1
    return {
        family: (best / share - _usual_gain(1 + time[family])) / STEADY_RISE
        for family, best in records.items()
    }


def _usual_gain(generations: int) -> float:
    return STEADY_RISE * math.log(generations) - FIRST_RISE / math.sqrt(generations)
