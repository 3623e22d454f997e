"""Steps that must suit the size of the core."""

from itertools import count
from math import gcd
from typing import NamedTuple


class Ring(NamedTuple):
    points: int
    step: int


def imp_ring(core_size: int, fewest_points: int = 3) -> Ring:
    """The smallest ring of imps that walks in this core: points * step is 1, modulo its size."""
    points = next(points for points in count(fewest_points) if gcd(points, core_size) == 1)
    return Ring(points, pow(points, -1, core_size))
