"""Count the processes that warriors spawn and the cells that they touch. Start at niches_of()."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mars.arguments import check_warriors, check_whole_numbers
from mars.engine.layout import NONE
from mars.engine.seeds import varying_position
from mars.rules import Rules, RulesError
from mars.trace import MAX_TURNS, trace_round
from mars.warrior import Warrior


@dataclass(frozen=True)
class Niche:
    processes_spawned: int
    """By SPL. One that finds its queue full spawns none."""
    cells_touched: int
    """The different cells that it executed, read as an operand's target, or changed."""


def niches_of(
    warriors: Sequence[Warrior], rules: Rules, round_index: int = 0, position: int | None = None
) -> list[Niche]:
    """Each warrior's niche in one round among them. A warrior may also run alone."""
    check_warriors(warriors, rules)
    check_whole_numbers(position=position)
    trace = trace_round(warriors, rules, round_index, varying_position(position, rules))
    if len(trace.turns) == MAX_TURNS < len(warriors) * rules.max_cycles:
        raise RulesError(f"the round lasts over {MAX_TURNS} turns, which is the limit. Lower max_cycles")
    return [_niche(trace.turns[trace.turns["warrior"] == index], rules) for index in range(len(warriors))]


def _niche(turns: NDArray[np.void], rules: Rules) -> Niche:
    touched = np.zeros(rules.core_size + 1, bool)  # NONE marks the extra last one
    for column in ("address", "read", "changed"):
        touched[turns[column]] = True
    return Niche(int(np.count_nonzero(turns["queued"][:, 1] != NONE)), int(np.count_nonzero(touched[:-1])))
