"""Strides that spread scans and bombs evenly over any core."""

from functools import lru_cache
from itertools import count
from math import gcd

import numpy as np

SCANNER_LINES = 10
STRIDES_TO_TRY = 200
GOLDEN_SECTION = 0.381966


def golden_step(core_size: int) -> int:
    """A step that visits every cell, and always falls in one of the widest gaps that it has left."""
    return next(step for step in count(round(core_size * GOLDEN_SECTION)) if gcd(step, core_size) == 1)


@lru_cache(64)
def even_scan(core_size: int) -> tuple[int, int]:
    """A stride that comes back near its start as late as possible, and after how many loops it does."""
    strides = core_size // 6 + np.arange(min(STRIDES_TO_TRY, core_size // 2 + 1))
    cells = np.outer(strides, np.arange(1, core_size // SCANNER_LINES + 2)) % core_size
    loops = (np.minimum(cells, core_size - cells) < SCANNER_LINES).argmax(axis=1) + 1
    return int(strides[loops.argmax()]), int(loops.max())
