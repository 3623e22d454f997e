"""What a run records of each generation for its charts, in bounded memory."""

from typing import NamedTuple, Protocol, TypeVar


class GenerationRecord(NamedTuple):
    """One generation on the report's curves."""

    generation: int
    champion: float
    held_out: float | None
    best: float
    mean: float
    turns_per_round: float
    win_share: float | None
    tie_share: float | None


class ScoreMap(NamedTuple):
    generation: int
    rows: list[list[float]]


class HasGeneration(Protocol):
    @property
    def generation(self) -> int: ...


Entry = TypeVar("Entry", bound=HasGeneration)
Item = TypeVar("Item")


def thinned(entries: list[Entry], latest: Entry, limit: int) -> list[Entry]:
    """The latest entry, after at most `limit` others that are evenly spread over the run."""
    stride = 1 << (latest.generation // limit).bit_length()
    return [*(entry for entry in entries if entry.generation % stride == 0), latest]


def evenly_spaced(items: list[Item], limit: int) -> list[Item]:
    """At most `limit` of the items, ending with the last."""
    return items[:: -(len(items) // limit + 1)][::-1]
