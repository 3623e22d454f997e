"""How large the default method's populations and samples are. Start at scale_for()."""

from typing import NamedTuple


class Level(NamedTuple):
    """An island rises through the levels. Early gains are large, so small samples find them."""

    brood: int
    stages: tuple[int, ...]
    """The rounds in each stage of the children's race."""
    rounds: int
    """In the sample that the finalists and the members then play."""
    patience: int
    """The generations without progress after which an island stalls."""


class Scale(NamedTuple):
    islands: int
    members: int
    arrivals: int
    """The starting warriors that enter the hall in each generation."""
    levels: tuple[Level, ...]
    broods: int = 1
    """For each island and generation. Where rounds are so short that breeding on one core could not keep
    the others busy, there are several, and processes share them."""


OWN_FITNESS = Scale(4, 4, 100, (Level(24, (), 1, 6),))
SHORT_ROUNDS = Scale(
    islands=8,
    members=8,
    arrivals=100,
    levels=(
        Level(300, (10, 24, 100), 300, 3),
        Level(300, (12, 32, 100, 300), 1200, 3),
        Level(240, (24, 64, 200, 600, 1500), 16_000, 8),
    ),
    broods=4,
)
MEDIUM_ROUNDS = Scale(
    islands=4,
    members=6,
    arrivals=20,
    levels=(
        Level(64, (4, 12, 40), 150, 4),
        Level(36, (8, 24, 80, 240), 800, 5),
        Level(36, (16, 48, 160, 500, 1500), 4000, 6),
    ),
    broods=8,
)
LONG_ROUNDS = Scale(
    islands=3,
    members=3,
    arrivals=3,
    levels=(
        Level(81, (4, 12, 40), 150, 4),
        Level(54, (16, 48, 160), 1000, 5),
        Level(81, (24, 80, 300, 1000), 2400, 6),
    ),
)


def scale_for(max_cycles: int) -> Scale:
    return SHORT_ROUNDS if max_cycles <= 2000 else MEDIUM_ROUNDS if max_cycles <= 20_000 else LONG_ROUNDS
