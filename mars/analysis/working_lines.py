"""What is left of a warrior without its decoys, padding and constants. Start at working_lines()."""

from collections.abc import Iterator

from mars.instruction import Instruction, Mode, Modifier, Opcode, join_form
from mars.warrior import Warrior

ENDS_FLOW = (Opcode.DAT, Opcode.JMP)
SKIPS = (Opcode.CMP, Opcode.SEQ, Opcode.SNE, Opcode.SLT)
IGNORES_MODIFIER = (Opcode.DAT, Opcode.JMP, Opcode.SPL, Opcode.NOP)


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
