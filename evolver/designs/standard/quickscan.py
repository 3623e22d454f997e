"""Choose the cells that a quickscan looks at, in any core. Start at plan_quickscan().

A quickscan has no time to store an address. A probe that sees something nudges one number by 1 and jumps into
a row of multiplications, whose product is that probe's address. So the factors decide where the probes lie.
"""

from functools import lru_cache
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mars import Rules

FACTORS = ("base", "b_before", "b", "b_after", "a_before", "a", "a_after", "hop")
SWEEPS = 8
TRIES = 200  # for each factor in a sweep

Numbers = dict[str, NDArray[np.int64]]


class Probe(NamedTuple):
    depth: int
    """How many multiplications decode it."""
    nudge: str
    """The B operand of its jump."""
    offset: int
    """From the decoder's pointer to the first of its two cells."""


class Quickscan(NamedTuple):
    factors: dict[str, int]
    probes: list[Probe]


@lru_cache(64)
def plan_quickscan(rules: Rules, probes: int) -> Quickscan:
    """Improve one factor at a time, so that the probes spread over the core and miss our own code."""
    rng = Random(0)
    best = {name: np.array([rng.randrange(rules.core_size)]) for name in FACTORS}
    for name in FACTORS * SWEEPS:
        values = np.array([*best[name], *rng.choices(range(rules.core_size), k=TRIES)])
        best[name] = values[[_coverage({**best, name: values}, rules, probes).argmax()]]
    planned = [Probe(depth, nudge, int(offset[0])) for depth, nudge, offset in _decodings(best, rules)]
    factors = {name: int(value[0]) for name, value in best.items()}
    pair = np.array([0, factors["hop"]])
    useful = [each for each in planned[:probes] if _are_outside_our_code(pair + each.offset, rules).all()]
    return Quickscan(factors, useful)


def _decodings(numbers: Numbers, rules: Rules) -> list[tuple[int, str, NDArray[np.int64]]]:
    """Each way through the decoder in parts/quickscan.red, the quickest first."""
    base, b, a = row = [numbers[name] for name in ("base", "b", "a")]
    nudges = [
        {"<found": base - 1, ">found": base + 1},
        {"<table": b - 1, ">table": b + 1, "{by1": numbers["b_before"], "}by1": numbers["b_after"]},
        {"{table": a - 1, "}table": a + 1, "{by2": numbers["a_before"], "}by2": numbers["a_after"]},
    ]
    decodings = [(0, "0", base)]
    for depth in (1, 2):
        changes = [(place, *each) for place in range(depth + 1) for each in nudges[place].items()]
        for place, nudge, value in [(0, "0", base), *changes]:
            product = value
            for factor in row[:place] + row[place + 1 : depth + 1]:
                product = product * factor % rules.core_size
            decodings.append((depth, nudge, product))
    return decodings


def _are_outside_our_code(offsets: NDArray[np.int64], rules: Rules) -> NDArray[np.bool_]:
    """With a margin, because bombs fall on both sides of a find."""
    cells = offsets % rules.core_size
    return (cells > rules.max_length) & (cells < rules.core_size - 2 * rules.max_length)


def _coverage(numbers: Numbers, rules: Rules, probes: int) -> NDArray[np.int64]:
    """For each set of factors, at how many places a warrior of full length would be seen."""
    offsets = [offset for _, _, offset in _decodings(numbers, rules)[:probes]]
    cells = np.array(np.broadcast_arrays(*offsets, *(offset + numbers["hop"] for offset in offsets)))
    is_useful = _are_outside_our_code(cells, rules)
    is_useful = np.tile(is_useful[: len(offsets)] & is_useful[len(offsets) :], (2, 1))
    gaps = np.diff(np.sort(cells % rules.core_size * is_useful, axis=0), axis=0, prepend=0)
    coverage: NDArray[np.int64] = np.minimum(gaps, rules.max_length).sum(axis=0)
    return coverage
