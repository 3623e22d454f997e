"""Find the lines of a warrior that matter, and line up two warriors. Start at align()."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from mars import Instruction, Mode, Modifier, Opcode, Warrior
from mars.instruction import join_form

ENDS_FLOW = (Opcode.DAT, Opcode.JMP)
SKIPS = (Opcode.CMP, Opcode.SEQ, Opcode.SNE, Opcode.SLT)
IGNORES_MODIFIER = (Opcode.DAT, Opcode.JMP, Opcode.SPL, Opcode.NOP)
SHORTEST_MOVED_RUN = 2  # a lone line turns up somewhere in any warrior

LinePair = tuple[int, int]


@dataclass(frozen=True)
class ComparedLine:
    """One row of a side-by-side view. Lines are indexes into Warrior.code."""

    left: int | None
    right: int | None
    kind: Literal["same", "constants", "starter", "apart"]
    """"constants": the same instruction but for its numbers or unused modes."""


def shape(cell: Instruction) -> int:
    """An instruction without its constants, and without what can be changed to no effect."""
    opcode = Opcode.SEQ if cell.opcode is Opcode.CMP else cell.opcode
    modifier = Modifier.F if opcode in IGNORES_MODIFIER else cell.modifier
    inert = opcode in IGNORES_MODIFIER and cell.b_mode in (Mode.IMMEDIATE, Mode.B_INDIRECT, Mode.A_INDIRECT)
    a_mode = Mode.DIRECT if opcode is Opcode.DAT and cell.a_mode is Mode.IMMEDIATE else cell.a_mode
    return join_form(opcode, modifier, a_mode, Mode.DIRECT if inert else cell.b_mode)


def working_lines(warrior: Warrior) -> list[int]:
    """The lines that the start leads to or that such lines point at, which leaves decoys out.

    A trace would miss a scanner's attack, which never runs in an empty core.
    """
    code = warrior.code
    found: set[int] = set()
    waiting = [warrior.start]
    while waiting:
        line = waiting.pop()
        if 0 <= line < len(code) and line not in found:
            found.add(line)
            waiting += _leads_to(warrior, line)
    lines = sorted(found)
    # Padding and no-ops say nothing about who wrote a warrior.
    return [line for line in lines if not _is_filler(code[line])] or lines


def _leads_to(warrior: Warrior, line: int) -> Iterator[int]:
    cell = warrior.code[line]
    if cell.opcode not in ENDS_FLOW:
        yield line + 1
    if cell.opcode in SKIPS:
        yield line + 2
    for field in (cell.a, cell.b):
        target = (line + field) % warrior.core_size
        yield target
        # A boot loop copies backwards from a pointer to, or just past, the end of a block.
        if field and target <= len(warrior.code):
            while target > 0:
                target -= 1
                yield target
                if target and warrior.code[target - 1].opcode in ENDS_FLOW:
                    break


def _is_filler(cell: Instruction) -> bool:
    return cell.opcode is Opcode.NOP or (cell.opcode is Opcode.DAT and cell.a == cell.b == 0)


def align(left: Sequence[int], right: Sequence[int]) -> list[LinePair]:
    """Pairs of equal shapes: runs that stand in the same order, then runs that were moved."""
    ours, theirs = list(left), list(right)
    matches: list[LinePair] = []
    shortest = 1
    while True:
        blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
        found = [(i + step, j + step) for i, j, size in blocks if size >= shortest for step in range(size)]
        if not found:
            return sorted(matches)
        matches += found
        for i, j in found:
            ours[i], theirs[j] = -1, -2
        shortest = SHORTEST_MOVED_RUN


def side_by_side(
    left: Warrior, right: Warrior, matches: Sequence[LinePair], starter: set[LinePair]
) -> list[ComparedLine]:
    """Every line of both, in the left one's order."""
    partner = dict(matches)
    taken = set(partner.values())

    def unmatched_from(line: int) -> Iterator[ComparedLine]:
        while line < len(right.code) and line not in taken:
            yield ComparedLine(None, line, "apart")
            line += 1

    rows = list(unmatched_from(0))
    for line, cell in enumerate(left.code):
        if (other := partner.get(line)) is None:
            rows.append(ComparedLine(line, None, "apart"))
            continue
        if (line, other) in starter:
            rows.append(ComparedLine(line, other, "starter"))
        else:
            rows.append(ComparedLine(line, other, "same" if cell == right.code[other] else "constants"))
        rows += unmatched_from(other + 1)
    return rows
