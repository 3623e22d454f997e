"""Strides that visit the whole of a core. Start at strides()."""

from math import gcd, prod
from typing import NamedTuple

SMALL_PRIMES = (2, 3, 5, 7)  # a larger factor spoils few strides, and ruling it out would leave few choices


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
