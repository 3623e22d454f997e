"""Steps for imps, bombs and scans, which must suit the size of the core."""

from functools import lru_cache
from itertools import count
from math import gcd, prod
from typing import NamedTuple

import numpy as np

SMALL_PRIMES = (2, 3, 5, 7)  # a larger factor spoils few strides, and ruling it out would leave few choices
SCANNER_LINES = 10
STRIDES_TO_TRY = 200
GOLDEN_SECTION = 0.381966


class Ring(NamedTuple):
    points: int
    step: int


def imp_ring(core_size: int, fewest_points: int = 3) -> Ring:
    """The smallest ring of imps that walks in this core: points * step is 1, modulo its size."""
    points = next(points for points in count(fewest_points) if gcd(points, core_size) == 1)
    return Ring(points, pow(points, -1, core_size))


class Strides(NamedTuple):
    low: int
    high: int
    by: int
    period: int
    """The throws after which the pattern repeats."""


def strides(core_size: int, spacing: int) -> Strides:
    """Strides that in the end reach every cell at this spacing, or at a closer one that divides the core."""
    spacing = gcd(spacing, core_size)
    period = core_size // spacing
    by = spacing * prod(prime for prime in SMALL_PRIMES if period % prime == 0)
    return Strides(by - spacing, core_size - 1, by, period)


def golden_step(core_size: int) -> int:
    """A step that visits every cell, and always falls in one of the widest gaps that it has left."""
    return next(step for step in count(round(core_size * GOLDEN_SECTION)) if gcd(step, core_size) == 1)


@lru_cache(64)
def even_scan(core_size: int) -> tuple[int, int]:
    """A stride that comes back near its start as late as possible, and after how many loops it does."""
    candidates = core_size // 6 + np.arange(min(STRIDES_TO_TRY, core_size // 2 + 1))
    cells = np.outer(candidates, np.arange(1, core_size // SCANNER_LINES + 2)) % core_size
    loops = (np.minimum(cells, core_size - cells) < SCANNER_LINES).argmax(axis=1) + 1
    return int(candidates[loops.argmax()]), int(loops.max())
