"""Record what happens in one round, turn by turn. Start at trace_round()."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mars.arguments import check_warriors, check_whole_numbers
from mars.engine import jobs
from mars.engine.layout import NONE, Job
from mars.engine.layout import split_origin as split_origin
from mars.match import choose_seed, match_tables, pack, pspace_owners
from mars.rules import MAX_LENGTH, Rules, RulesError
from mars.warrior import Warrior

MAX_TURNS = 3_000_000  # 288 MB: a whole melee of 36 warriors over 80,000 cycles

# The record of one turn, in which one instruction is executed. -1 stands for "none".
TURN = np.dtype(
    [
        ("warrior", np.int32),
        ("address", np.int32),
        ("queued", np.int32, 2),  # the addresses put on the warrior's queue
        ("read", np.int32, 2),  # the A and B targets, where their contents were used
        ("changed", np.int32, 3),  # the A and B pointers if incremented or decremented, and the written cell
        ("cells", np.int32, (3, 3)),  # (form, a, b) of those three after the turn
        ("cycle", np.int32),  # from 1
        ("origin", np.int32),  # of the executed cell: see split_origin()
        ("placed", np.int32),  # the index of the turn that copied the executed instruction there
        ("written_origin", np.int32),  # of the written cell, after the turn
        ("stored", np.int32, 2),  # the P-space cell that an STP wrote, and the value
    ]
)


@dataclass(frozen=True)
class Death:
    """A process that died. Each *instruction* is a warrior's index and the instruction's index in it."""

    turn: int
    cycle: int
    warrior: int
    address: int
    instruction: tuple[int, int] | None
    """What the process executed. None for empty core."""
    written_turn: int | None
    """When that was copied there. None if it lay there from the start, and then so are the rest."""
    written_by: int | None
    """The warrior whose process copied it."""
    written_with: tuple[int, int] | None
    """The instruction that copied it."""


@dataclass(frozen=True)
class Trace:
    core: NDArray[np.int32]  # [address, (form, a, b)] before the first turn
    positions: list[int]
    first: int  # the warrior that starts
    turns: NDArray[np.void]  # of TURN
    survivors: list[bool]  # at the end of the round, even if it outlasts max_turns
    origins: NDArray[np.int32]  # [address] before the first turn: see split_origin()
    pspace: NDArray[np.int32]  # [warrior, cell] before the first turn
    pspace_owners: list[int]  # warriors with the same owner share all P-space cells but the first
    is_whole: bool  # False if the turns stop at max_turns, so that the round may have gone on

    def origins_after(self, turns: int) -> NDArray[np.int32]:
        """Each cell's origin once that many turns have been played."""
        played = self.turns[:turns]
        written = played["changed"][:, 2]
        indexes = np.flatnonzero(written != NONE)
        last_write = np.full(len(self.origins), NONE)
        np.maximum.at(last_write, written[indexes], indexes)
        origins, changed = self.origins.copy(), last_write != NONE
        origins[changed] = played["written_origin"][last_write[changed]]
        return origins

    def executed(self) -> NDArray[np.int32]:
        """[turn, (form, a, b)]: the instruction that each turn executed, as it stood then."""
        count, addresses = len(self.turns), self.turns["address"]
        turn, slot = np.nonzero(self.turns["changed"] != NONE)
        # Sorted by cell and then by time, the change just before a turn's own key is its cell's latest.
        keys = self.turns["changed"][turn, slot].astype(np.int64) * count + turn
        order = np.argsort(keys, kind="stable")
        cell_starts = addresses.astype(np.int64) * count
        before = np.searchsorted(keys[order], cell_starts + np.arange(count))
        was_changed = before > np.searchsorted(keys[order], cell_starts)
        latest = order[before[was_changed] - 1]
        cells: NDArray[np.int32] = self.core[addresses]
        cells[was_changed] = self.turns["cells"][turn[latest], slot[latest]]
        return cells

    def deaths(self) -> list[Death]:
        """Every process that died, in order, and who wrote the cell that killed it."""
        return [self.death_at(index) for index in np.flatnonzero(self.turns["queued"][:, 0] == NONE).tolist()]

    def death_at(self, index: int) -> Death:
        """The death in the turn with this index, which must have one."""
        turn = self.turns[index]
        cycle, warrior, address, placed = (
            int(turn[name]) for name in ("cycle", "warrior", "address", "placed")
        )
        death = index, cycle, warrior, address, split_origin(turn["origin"])
        if placed == NONE:
            return Death(*death, None, None, None)
        write = self.turns[placed]
        return Death(*death, placed, int(write["warrior"]), split_origin(write["origin"]))


def trace_round(
    warriors: Sequence[Warrior],
    rules: Rules,
    round_index: int = 0,
    position: int | None = None,
    permute: bool = False,
    max_turns: int = MAX_TURNS,
) -> Trace:
    """One round of the match that mars.fight() plays. With P-space, the rounds before it are played too."""
    check_warriors(warriors, rules)
    check_whole_numbers(round_index=round_index, position=position, max_turns=max_turns)
    if round_index < 0 or max_turns < 0:
        raise RulesError("round_index and max_turns cannot be negative")
    tables = match_tables(warriors, rules, choose_seed(position, rules, permute))
    job = jobs.plan(tables, rules, len(warriors), round_index + 1, permute)
    job.trace_capacity = min(max_turns, len(warriors) * rules.max_cycles)
    job.in_order = True
    core = np.empty((rules.core_size, 3), np.int32)
    pspace = np.empty((len(warriors), rules.pspace_size), np.int32)
    turns = np.empty(job.trace_capacity + 1, TURN)  # never empty, so that it has an address
    job.trace, job.trace_core, job.trace_pspace = map(jobs.address, (turns.view(np.int32), core, pspace))
    owners = pspace_owners(warriors)
    arena = jobs.run(job, threads=1, pspace_owners=owners).arena
    positions, survivors = arena.positions[: len(warriors)], list(map(bool, arena.survived[: len(warriors)]))
    origins = np.full(rules.core_size, NONE, np.int32)
    for index, (warrior, start) in enumerate(zip(warriors, positions, strict=True)):
        origins[start : start + len(warrior.code)] = index * MAX_LENGTH + np.arange(len(warrior.code))
    kept = turns[: job.trace_length]
    is_whole = len(kept) < max_turns or max_turns >= len(warriors) * rules.max_cycles
    return Trace(core, positions, arena.first, kept, survivors, origins, pspace, owners, is_whole)


def trace_alone(warriors: Sequence[Warrior], rules: Rules) -> tuple[NDArray[np.void], list[int]]:
    """The turns of each warrior's first round alone, end to end, and how many each one has.

    For many short rounds this is several times quicker than trace_round().
    """
    code, lengths, starts = pack(warriors, rules)
    entrant = array("q", [0])
    planned = jobs.plan(jobs.Tables(code, lengths, starts, entrant, array("q", [0])), rules, 1, 1, False)
    planned.trace_capacity, planned.in_order = rules.max_cycles, True
    core, pspace = np.empty((rules.core_size, 3), np.int32), np.empty(rules.pspace_size, np.int32)
    turns = np.empty(len(warriors) * rules.max_cycles + 1, TURN)
    planned.trace, planned.trace_core, planned.trace_pspace = map(
        jobs.address, (turns.view(np.int32), core, pspace)
    )
    counts = []
    for index in range(len(warriors)):
        entrant[0] = index
        job = Job.from_buffer_copy(planned)
        job.kept_alive = []
        jobs.run(job, threads=1)
        counts.append(job.trace_length)
        planned.trace += job.trace_length * TURN.itemsize
    return turns[: sum(counts)], counts
