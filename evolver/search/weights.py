"""Let some groups of opponents count for more than others. Start at weighted()."""

from collections.abc import Mapping, Sequence
from math import gcd, prod
from typing import NamedTuple

from evolver.genome import Genome
from evolver.search.setup import SetupError

MAX_WEIGHT = 100
MOST_WEIGHTED = 20_000  # opponents times their weights


class Opponent(NamedTuple):
    genome: Genome
    groups: frozenset[str]


def counts(opponents: Sequence[Opponent], weights: Mapping[str, int]) -> list[int]:
    """How often each opponent counts: the product of its groups' weights, in lowest terms."""
    known = sorted({group for opponent in opponents for group in opponent.groups})
    for group in weights:
        if group not in known:
            raise SetupError(f"no opponent is in the group {group!r}. Choose from {', '.join(known)}")
    products = [prod(weights.get(group, 1) for group in opponent.groups) for opponent in opponents]
    if not (divisor := gcd(*products)):
        raise SetupError("the weights leave no opponent")
    if weights and sum(products) // divisor > MOST_WEIGHTED:
        raise SetupError(f"the weights make more than {MOST_WEIGHTED:,} opponents. Use smaller ones")
    return [product // divisor for product in products]


def weighted(opponents: Sequence[Opponent], weights: Mapping[str, int]) -> list[Genome]:
    """Each opponent as often as it counts, so that samples spend their rounds where the weight is."""
    pairs = zip(opponents, counts(opponents, weights), strict=True)
    return [opponent.genome for opponent, count in pairs for _ in range(count)]
