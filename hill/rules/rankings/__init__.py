"""The ways to turn a hill's duels into scores. Each module here is one, and exports it as RANKING."""

import importlib
import pkgutil
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mars.analysis.margins import Floats

Points = NDArray[np.int32]
"""[warrior, opponent]: the points that one won in its match against the other."""


class Ranking(NamedTuple):
    """Both functions take the points, and whether a match against oneself counts."""

    title: str
    mean_points: Callable[[Points, bool], Floats]
    """What each warrior is ranked by."""
    match_weights: Callable[[Points, bool], Floats | float]
    """[warrior, opponent]: each match's weight in that mean, which the margin depends on."""


RANKINGS: dict[str, Ranking] = {
    module.name: importlib.import_module(f"{__name__}.{module.name}").RANKING
    for module in sorted(pkgutil.iter_modules(__path__), key=lambda module: module.name != "plain")
}
