"""What a genome does when it runs alone: its rough style, and the child that it makes. Start at Observer."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolver.genome import Genome
from evolver.world.grid import NONE, Records, compiled
from mars import Modifier, Opcode, Rules
from mars.analysis.styles import STYLES
from mars.instruction import MODE_COUNT, MODIFIER_COUNT
from mars.trace import Trace, trace_round

PAPER, STONE, SCANNER, IMP, CLEAR, OTHER = range(len(STYLES))
FEWEST_TURNS, MOST_TURNS = 160, 2000  # watched; between them, as many as the core has cells
FEW_CELLS = 4
CLEARING_STRIDE = 2

_MODE_PAIRS = MODE_COUNT * MODE_COUNT
_MOV, _SPL = int(Opcode.MOV), int(Opcode.SPL)
_WHOLE_MOVE = _MOV * MODIFIER_COUNT + int(Modifier.I)
_TESTS = tuple(int(Opcode[name]) for name in ("JMZ", "JMN", "CMP", "SEQ", "SNE", "SLT"))
Cells = NDArray[np.int32]


class Offspring(NamedTuple):
    genome: Genome
    gestation: int
    """The turns until it was both written and running."""


class Observer:
    def __init__(self, rules: Rules) -> None:
        self._rules = replace(rules, max_cycles=min(max(rules.core_size, FEWEST_TURNS), MOST_TURNS))

    def watch(self, genome: Genome) -> Trace:
        return trace_round([genome.warrior(self._rules)], self._rules, position=self._rules.min_distance)


def rough_style_of(genome: Genome, trace: Trace) -> int:
    """An index into mars's STYLES: a compiled estimate of mars.style_of(), for a world's many mutants.

    The two can disagree. Changing this one would change the census of every seeded world.
    """
    return _style(trace.core, trace.turns, len(genome.code))


def offspring_of(genome: Genome, trace: Trace) -> Offspring | None:
    """The first stretch of its own lines that it copied elsewhere and started with an SPL."""
    code, start, gestation = _first_copy(trace.core, trace.turns, len(genome.code))
    return Offspring(Genome(tuple(map(tuple, code.tolist())), start), gestation) if gestation else None


@compiled
def _operations(core: Cells, turns: Records) -> NDArray[np.int64]:
    """The opcode and modifier that each turn executed, as one number."""
    forms, operations = core[:, 0].copy(), np.empty(len(turns), np.int64)
    for index in range(len(turns)):
        turn = turns[index]
        operations[index] = forms[turn["address"]] // _MODE_PAIRS
        if turn["changed"][2] != NONE:
            forms[turn["changed"][2]] = turn["cells"][2, 0]
    return operations


@compiled
def _first_copy(core: Cells, turns: Records, length: int) -> tuple[Cells, int, int]:
    size, operations = len(core), _operations(core, turns)
    source, written, split_to = np.full(size, NONE), np.full(size, NONE), np.full(size, NONE)
    content = np.empty((size, 3), np.int32)
    entry = started = NONE
    for index in range(len(turns)):
        turn = turns[index]
        address, line, target = turn["address"], turn["read"][0], turn["changed"][2]
        if address >= length:
            if entry == NONE and split_to[address] != NONE and source[address] != NONE:
                entry, started = address, index
        elif operations[index] // MODIFIER_COUNT == _SPL and turn["queued"][1] != NONE:
            split_to[turn["queued"][1]] = index
        # A silk paper starts its copy before it is whole, so later lines may be added, but none replaced.
        elif (
            operations[index] == _WHOLE_MOVE
            and target >= length
            and (entry == NONE or source[target] == NONE)
        ):
            source[target], written[target] = line if 0 <= line < length else NONE, index
            for part in range(3):
                content[target, part] = turn["cells"][2, part]
    if entry == NONE:
        return content[:0], 0, 0
    first = last = entry
    while source[first] > 0 and source[first - 1] == source[first] - 1:
        first -= 1
    while last + 1 < size and source[last + 1] == source[last] + 1:
        last += 1
    for cell in range(first, last + 1):
        started = max(started, written[cell])
    return content[first : last + 1], entry - first, started + 1


@compiled
def _style(core: Cells, turns: Records, length: int) -> int:
    size, operations = len(core), _operations(core, turns)
    origin = np.full(size, NONE)  # the line that each cell is a copy of
    for line in range(length):
        origin[line] = line
    written_at, last_target = np.full(size, NONE), np.full(size, NONE)
    tested = np.full(size, NONE)
    scans = strides = steps = imp_steps = moves = 0
    homes = np.full(length, NONE)  # where each line last copied code from
    for index in range(len(turns)):
        turn = turns[index]
        address, target, opcode = turn["address"], turn["changed"][2], operations[index] // MODIFIER_COUNT
        line = origin[address]
        if line == NONE:
            continue
        if opcode in _TESTS:
            for cell in turn["read"]:
                if cell != NONE and origin[cell] == NONE and tested[cell] == NONE:
                    tested[cell] = index
                    scans += 1
        if opcode != _MOV or target == NONE:
            continue
        source = turn["read"][0]
        is_new_place = written_at[address] != NONE and last_target[address] == NONE and address >= length
        if source == address and is_new_place:
            imp_steps += 1
        elif is_new_place and homes[line] != NONE and homes[line] != address:
            moves += 1
        elif last_target[address] != NONE and target != last_target[address]:
            stride = (target - last_target[address]) % size
            steps += min(stride, size - stride) <= CLEARING_STRIDE
            strides += min(stride, size - stride) > CLEARING_STRIDE
        homes[line], last_target[address] = address, target
        if operations[index] == _WHOLE_MOVE and source != NONE:
            origin[target], written_at[target] = origin[source], index
    if moves >= 2 and moves >= imp_steps:
        return PAPER
    if scans >= FEW_CELLS and (4 * scans > steps + strides or 20 * scans >= size):
        return SCANNER
    if imp_steps >= FEW_CELLS and imp_steps > strides:
        return IMP
    if steps + strides < FEW_CELLS:
        return OTHER
    return STONE if strides >= steps else CLEAR
