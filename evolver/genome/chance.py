"""Seeds and quick random draws."""

import secrets
from collections.abc import Sequence
from math import floor
from random import Random


def seed_or_random(seed: int | None = None) -> int:
    """A new seed is short, because people type it to repeat a run."""
    return secrets.randbelow(10**6) if seed is None else seed


def below(limit: int, rng: Random) -> int:
    """As rng.randrange(limit), at a fraction of the cost."""
    return floor(rng.random() * limit)


def pick(values: Sequence[int], rng: Random) -> int:
    """As rng.choice(values), at a fraction of the cost."""
    return values[floor(rng.random() * len(values))]
