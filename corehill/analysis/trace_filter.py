"""Pick the turns of a round that `corehill trace` prints. Start at TraceFilter.turns()."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import click
import numpy as np
from numpy.typing import NDArray

from hill.rules.matchups import Matchup
from mars.rules import MAX_CYCLES, MAX_LENGTH
from mars.trace import Trace

RANGE = re.compile(r"([0-9]{1,10})?(\.\.)?([0-9]{1,10})?")

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class TraceFilter:
    """A turn is picked if it passes every kind of filter that is given, and one of each kind."""

    warriors: Sequence[int]
    """Indexes."""
    cycles: Sequence[range]
    addresses: Sequence[str]
    """Ranges as they were typed, or labels."""
    last: int | None
    breaks: bool

    def turns(self, match: Matchup, trace: Trace) -> NDArray[np.intp]:
        turns = trace.turns
        picked = np.ones(len(turns), bool)
        if self.warriors:
            picked &= np.isin(turns["warrior"], self.warriors)
        if self.cycles:
            cycle = turns["cycle"]
            picked &= np.any([(each.start <= cycle) & (cycle < each.stop) for each in self.cycles], axis=0)
        if self.addresses:
            cells = [cell for text in self.addresses for cell in _cells(text, match, trace)]
            picked &= np.isin(turns["address"], cells) | np.isin(turns["changed"], cells).any(axis=1)
        if self.starts_at_break:
            picked[: at_breaks(match, trace).argmax()] = False
        return np.flatnonzero(picked)[-(self.last or 0) :]

    @property
    def starts_at_break(self) -> bool:
        """Whoever names a part of the round wants that part, wherever the first `;break` is."""
        return self.breaks and not self.cycles and not self.last


def at_breaks(match: Matchup, trace: Trace) -> Mask:
    """Which turns executed an instruction that `;break` marks, or a copy of one."""
    marked = [
        number * MAX_LENGTH + index for number, each in enumerate(match.warriors) for index in each.breaks
    ]
    return np.isin(trace.turns["origin"], marked)


def read_cycles(text: str) -> range:
    lowest, highest = _bounds(text, 1, MAX_CYCLES, "--cycle")
    if lowest > highest:
        raise click.UsageError(f"--cycle {text} ends before it begins")
    return range(lowest, highest + 1)


def _cells(text: str, match: Matchup, trace: Trace) -> list[int]:
    """The cells of a range, which may wrap around the core's end, or those where a label was loaded."""
    size = match.chosen.rules.core_size
    loaded = zip(match.warriors, trace.positions, strict=True)
    if cells := [(start + each.labels[text]) % size for each, start in loaded if text in each.labels]:
        return cells
    if text.isidentifier():
        raise click.UsageError(f"--address {text!r} is no label of these warriors")
    lowest, highest = _bounds(text, 0, size - 1, "--address")
    if max(lowest, highest) >= size:
        raise click.UsageError(f"--address {text} is outside the core, whose last cell is {size - 1}")
    return [(lowest + step) % size for step in range((highest - lowest) % size + 1)]


def _bounds(text: str, lowest: int, highest: int, option: str) -> tuple[int, int]:
    found = RANGE.fullmatch(text)
    if not found or not (found[1] or found[3]) or (found[3] and not found[2]):
        raise click.UsageError(f"{option} takes N, N..M, N.. or ..M, not {text!r}")
    if not found[2]:
        return int(found[1]), int(found[1])
    return int(found[1] or lowest), int(found[3] or highest)
