"""Record what happens in one round, turn by turn. Start at trace_round()."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mars.engine import jobs
from mars.engine.layout import TRACE_COLUMNS
from mars.match import choose_seed, match_tables, pspace_owners
from mars.rules import Rules, RulesError
from mars.warrior import Warrior

MAX_TURNS = 3_000_000  # 216 MB: a whole melee of 36 warriors over 80,000 cycles

# The record of one turn, in which one instruction is executed. -1 stands for "none".
TURN = np.dtype(
    [
        ("warrior", np.int32),
        ("address", np.int32),
        ("queued", np.int32, 2),  # the addresses put on the warrior's queue
        ("read", np.int32, 2),  # the A and B targets, where their contents were used
        ("changed", np.int32, 3),  # the A and B pointers if incremented or decremented, and the written cell
        ("cells", np.int32, (3, 3)),  # (form, a, b) of those three after the turn
    ]
)


@dataclass(frozen=True)
class Trace:
    core: NDArray[np.int32]  # [address, (form, a, b)] before the first turn
    positions: list[int]
    first: int  # the warrior that starts
    turns: NDArray[np.void]  # of TURN
    survivors: list[bool]  # at the end of the round, even if it outlasts max_turns


def trace_round(
    warriors: Sequence[Warrior],
    rules: Rules,
    round_index: int = 0,
    position: int | None = None,
    permute: bool = False,
    max_turns: int = MAX_TURNS,
) -> Trace:
    """One round of the match that mars.fight() plays. With P-space, the rounds before it are played too."""
    if round_index < 0 or max_turns < 0:
        raise RulesError("round_index and max_turns cannot be negative")
    tables = match_tables(warriors, rules, choose_seed(position, rules, permute))
    job = jobs.plan(tables, rules, len(warriors), round_index + 1, permute)
    job.trace_capacity = min(max_turns, len(warriors) * rules.max_cycles)
    core_items = 3 * rules.core_size
    recording = np.empty(core_items + job.trace_capacity * TRACE_COLUMNS, np.int32)
    job.trace = jobs.address(recording)
    arena = jobs.run(job, threads=1, pspace_owners=pspace_owners(warriors)).arena
    positions, survivors = arena.positions[: len(warriors)], map(bool, arena.survived[: len(warriors)])
    turns = recording[core_items : core_items + job.trace_length * TRACE_COLUMNS].view(TURN)
    return Trace(recording[:core_items].reshape(-1, 3), positions, arena.first, turns, list(survivors))
