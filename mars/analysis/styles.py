"""Tell a warrior's style from what it does when it runs alone. Start at style_of()."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mars.arguments import check_rules, check_warrior
from mars.engine.layout import NONE
from mars.instruction import Opcode
from mars.rules import Rules
from mars.trace import trace_round
from mars.warrior import Warrior

STYLES = ("paper", "stone", "scanner", "imp", "clear", "other")
PAPER, STONE, SCANNER, IMP, CLEAR, OTHER = STYLES

FEWEST_CYCLES, MOST_CYCLES = 80, 2000  # watched. Between them, as many as the core has cells
FEW_CELLS = 4  # a line of a quickscan tests two cells, and booting runs a line in a second place
CLEARING_STRIDE = 3  # several MOVs may share one pointer
TESTS = (Opcode.JMZ, Opcode.JMN, Opcode.CMP, Opcode.SEQ, Opcode.SNE, Opcode.SLT)

Numbers = NDArray[np.int32]


class Behaviour(NamedTuple):
    homes: int  # the most places from which one MOV copied other cells
    imp_steps: int  # copies of itself by a MOV that arrived the same way
    scans: int  # the most cells that one instruction tested
    bombs: int  # writes far from the same MOV's last
    sweeps: int  # writes next to the same MOV's last


def style_of(warrior: Warrior, rules: Rules) -> str:
    """One of STYLES. A hybrid gets its leading part: a stone with imps is a stone, a oneshot a scanner."""
    check_warrior(warrior)
    check_rules(rules)
    return _style(_behaviour(warrior, rules))


def _style(seen: Behaviour) -> str:
    if seen.homes >= FEW_CELLS:
        return PAPER
    if seen.scans > FEW_CELLS and 8 * seen.scans > seen.bombs:
        return SCANNER
    if seen.imp_steps >= FEW_CELLS and seen.imp_steps > 4 * (seen.bombs + seen.sweeps):
        return IMP
    if seen.bombs + seen.sweeps < FEW_CELLS:
        return OTHER
    return STONE if 2 * seen.bombs >= seen.sweeps else CLEAR


def _behaviour(warrior: Warrior, rules: Rules) -> Behaviour:
    size = rules.core_size
    short = replace(rules, max_cycles=min(max(size, FEWEST_CYCLES), MOST_CYCLES))
    turns = trace_round([warrior], short, position=rules.min_distance).turns
    line, address, placed = (turns[name].copy() for name in ("origin", "address", "placed"))
    source, target = turns["read"][:, 0], turns["changed"][:, 2]
    # Empty core has the origin -1, which finds the last entry.
    opcodes = [*(instruction.opcode for instruction in warrior.code), Opcode.DAT]
    moves = np.array([opcode == Opcode.MOV for opcode in opcodes])[line]
    tests = np.array([opcode in TESTS for opcode in opcodes])[line]
    copies_itself = moves & (source == address)
    imps = copies_itself & (placed != NONE) & copies_itself[placed]
    copies, throws = moves & ~copies_itself, moves & ~imps
    strides = _strides(address[throws], target[throws], size)
    return Behaviour(
        homes=_most_cells(line[copies], address[copies], size),
        imp_steps=int(np.count_nonzero(imps)),
        scans=_most_cells(line[tests], turns["read"][tests, 1], size),
        bombs=int(np.count_nonzero(strides > CLEARING_STRIDE)),
        sweeps=int(np.count_nonzero(strides <= CLEARING_STRIDE)),
    )


def _most_cells(lines: Numbers, cells: Numbers, size: int) -> int:
    """The most different cells that any one line is paired with."""
    return int(np.bincount(np.unique(lines * size + cells) // size).max()) if len(lines) else 0


def _strides(addresses: Numbers, targets: Numbers, size: int) -> Numbers:
    """How far each MOV's target moved between two runs at the same address, if it moved."""
    order = np.argsort(addresses, kind="stable")
    steps = np.abs(np.diff(targets[order]))[np.diff(addresses[order]) == 0]
    return np.asarray(np.minimum(steps, size - steps)[steps != 0])
