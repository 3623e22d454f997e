"""Turn a seed into the placements and other draws of a challenge or a tournament.

Only SHA-256 and fixed arithmetic are used: a library's generator may change between versions, and
stored matches and bundles must reproduce for years.
"""

import hashlib
import json
import secrets

import numpy as np
from numpy.typing import NDArray

from mars import MAX_POSITION, Rules, varying_position

POSITION_RANGE = 2**29  # added to the minimum distance, this stays a valid -F


def new_seed() -> str:
    """Too long to be guessed from its commitment."""
    return secrets.token_hex(16)


def commitment(seed: str) -> str:
    """What to publish before the deadline. Anyone can check it with `printf %s SEED | sha256sum`."""
    return hashlib.sha256(seed.encode(errors="surrogateescape")).hexdigest()


def draw(seed: str, *purpose: str | int) -> int:
    """64 random bits, the same whenever the seed and the purpose are."""
    return _random_bits(json.dumps([seed, *purpose]))


def draw_position(rules: Rules, seed: str, *names: object) -> int:
    """pMARS's -F for one match. It depends only on the seed and on what names the match."""
    drawn = _random_bits(":".join(map(str, (seed, *names))))
    return varying_position(rules.min_distance + drawn % (MAX_POSITION - rules.min_distance), rules)


def positions(lots: NDArray[np.uint64], rules: Rules) -> NDArray[np.int64]:
    """A -F for each row of draws, mixed by SplitMix64's finaliser (Steele, Lea and Flood 2014)."""
    mixed = np.zeros(len(lots), np.uint64)
    for column in lots.T:
        mixed += column
        for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
            mixed ^= mixed >> np.uint64(shift)
            mixed *= np.uint64(multiplier)
        mixed ^= mixed >> np.uint64(31)
    return (mixed % np.uint64(POSITION_RANGE)).astype(np.int64) + rules.min_distance


def _random_bits(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8])
