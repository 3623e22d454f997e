"""The three kinds of world. Each is a table of settings, a way to begin, and its rules for one tick."""

from collections.abc import Callable
from typing import NamedTuple

from evolver.world.grid import Grid
from evolver.world.presets import ales, apilar, organisms


class Preset(NamedTuple):
    settings: dict[str, float]
    rounds: int
    species: tuple[str, ...]
    """Their names, in a world that is given no founders."""
    begin: Callable[[Grid], None]
    """Lays out the resources, and completes the first creatures."""
    live: Callable[[Grid, int], None]
    resources: tuple[str, ...]
    """Those that it has, of food, oxygen and nutrients."""
    ancestor: str = ""
    """The Redcode of the first creature. If it is set, creatures breed only by copying themselves."""
    has_levels: bool = False


PRESETS = {
    "apilar": Preset(
        apilar.SETTINGS, 32, ("replicators",), apilar.begin, apilar.live, ("nutrients",), apilar.ANCESTOR
    ),
    "organisms": Preset(
        organisms.SETTINGS,
        32,
        ("ash", "birch", "cedar", "damson"),
        organisms.begin,
        organisms.live,
        ("food",),
    ),
    "ales": Preset(ales.SETTINGS, 20, ales.LEVELS, ales.begin, ales.live, ("oxygen", "nutrients"), "", True),
}
