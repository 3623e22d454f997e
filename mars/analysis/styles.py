"""Tell a warrior's style from what it does when it runs alone. Start at style_of()."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mars.arguments import check_warrior, check_warriors
from mars.engine.layout import NONE
from mars.instruction import Opcode
from mars.rules import Rules
from mars.trace import trace_alone
from mars.warrior import Warrior

STYLES = ("paper", "stone", "scanner", "imp", "clear", "other")
PAPER, STONE, SCANNER, IMP, CLEAR, OTHER = STYLES

FEWEST_CYCLES, MOST_CYCLES = 80, 2000  # watched. Between them, as many as the core has cells
FEW_CELLS = 4  # a line of a quickscan tests two cells, and booting runs a line in a second place
CLEARING_STRIDE = 3  # several MOVs may share one pointer
TESTS = (Opcode.JMZ, Opcode.JMN, Opcode.CMP, Opcode.SEQ, Opcode.SNE, Opcode.SLT)
IS_TEST = np.isin(np.arange(max(Opcode) + 1), TESTS)  # by opcode
TURNS_AT_ONCE = 10_000  # 1 MB, which stays in the processor's cache

Numbers = NDArray[np.integer]


class Behaviour(NamedTuple):
    homes: int  # the most places from which one MOV copied other cells
    imp_steps: int  # copies of itself by a MOV that arrived the same way
    scans: int  # the most cells that one instruction tested
    bombs: int  # writes far from the same MOV's last
    sweeps: int  # writes next to the same MOV's last
    splits: int  # processes started
    turns: int

    @property
    def style(self) -> str:
        if self.homes >= FEW_CELLS:
            return PAPER
        if self.scans > FEW_CELLS and 8 * self.scans > self.bombs:
            return SCANNER
        if self.imp_steps >= FEW_CELLS and self.imp_steps > 4 * (self.bombs + self.sweeps):
            return IMP
        if self.bombs + self.sweeps < FEW_CELLS:
            return OTHER
        return STONE if 2 * self.bombs >= self.sweeps else CLEAR


def style_of(warrior: Warrior, rules: Rules) -> str:
    """One of STYLES. A hybrid gets its leading part: a stone with imps is a stone, a oneshot a scanner."""
    check_warrior(warrior)
    return styles_of([warrior], rules)[0]


def styles_of(warriors: Sequence[Warrior], rules: Rules) -> list[str]:
    """Each one's style_of(), several times quicker on a small core."""
    return [seen.style for seen in behaviours_of(warriors, rules)]


def behaviours_of(warriors: Sequence[Warrior], rules: Rules) -> list[Behaviour]:
    """What each one does in its first cycles alone."""
    check_warriors(warriors, rules)
    short = replace(rules, max_cycles=min(max(rules.core_size, FEWEST_CYCLES), MOST_CYCLES))
    step = TURNS_AT_ONCE // short.max_cycles
    parts = (warriors[start : start + step] for start in range(0, len(warriors), step))
    return [seen for part in parts for seen in _behaviours(part, short)]


def _behaviours(warriors: Sequence[Warrior], short: Rules) -> list[Behaviour]:
    """Counted for all the warriors at once, because on a small core each numpy call outlasts a round."""
    count, size = len(warriors), short.core_size
    turns, turn_counts = trace_alone(warriors, short)
    owner = np.repeat(np.arange(count), turn_counts)
    address, placed = turns["address"].copy(), turns["placed"].copy()
    source, target = turns["read"][:, 0], turns["changed"][:, 2]
    # Each warrior's lines are numbered on from the last one's, after one for empty core, whose origin is -1.
    opcodes = [[Opcode.DAT, *(instruction.opcode for instruction in each.code)] for each in warriors]
    first_lines = np.cumsum([0, *map(len, opcodes[:-1])])
    line = first_lines[owner] + turns["origin"] + 1
    opcode = np.fromiter(chain.from_iterable(opcodes), np.int64)
    moves, tests = (opcode == Opcode.MOV.value)[line], IS_TEST[opcode][line]
    copies_itself = moves & (source == address)
    first_turns = np.cumsum([0, *turn_counts[:-1]])
    imps = copies_itself & (placed != NONE) & copies_itself[first_turns[owner] + placed]
    copies, throws = moves & ~copies_itself, moves & ~imps
    places, strides = _strides(owner[throws] * size + address[throws], target[throws], size)

    def most_cells(lines: Numbers, cells: Numbers) -> Numbers:
        """For each warrior, the most different cells that any one of its lines is paired with."""
        pairs = np.sort(lines * size + cells)
        distinct = pairs[np.diff(pairs, prepend=-1) != 0]
        return np.maximum.reduceat(np.bincount(distinct // size, minlength=len(opcode)), first_lines)

    columns = (
        most_cells(line[copies], address[copies]),
        np.bincount(owner[imps], minlength=count),
        most_cells(line[tests], turns["read"][tests, 1]),
        np.bincount(places[strides > CLEARING_STRIDE] // size, minlength=count),
        np.bincount(places[strides <= CLEARING_STRIDE] // size, minlength=count),
        np.add.reduceat(turns["queued"][:, 1] != NONE, first_turns),
        turn_counts,
    )
    return list(map(Behaviour._make, np.column_stack(columns).tolist()))


def _strides(places: Numbers, targets: Numbers, size: int) -> tuple[Numbers, Numbers]:
    """Each time that a MOV's target moved between two runs at the same place: the place, and how far."""
    order = np.argsort(places, kind="stable")
    steps = np.abs(np.diff(targets[order]))
    moved = (np.diff(places[order]) == 0) & (steps != 0)
    return places[order][1:][moved], np.minimum(steps, size - steps)[moved]
