"""Choose a scanner's stride for any core. Start at even_scan()."""

from functools import lru_cache

import numpy as np

SCANNER_LINES = 10
STRIDES_TO_TRY = 200


@lru_cache(64)
def even_scan(core_size: int) -> tuple[int, int]:
    """A stride that comes back near its start as late as possible, and after how many loops it does."""
    strides = core_size // 6 + np.arange(min(STRIDES_TO_TRY, core_size // 2 + 1))
    cells = np.outer(strides, np.arange(1, core_size // SCANNER_LINES + 2)) % core_size
    loops = (np.minimum(cells, core_size - cells) < SCANNER_LINES).argmax(axis=1) + 1
    return int(strides[loops.argmax()]), int(loops.max())
