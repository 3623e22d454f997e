"""Refuse what the '88 and 94nop dialects do not allow. Start at REFUSED_OPERATIONS and check_88()."""

from mars.assembler.log import LineError
from mars.instruction import Mode, Opcode
from mars.rules import Dialect

_P_SPACE = ("LDP", "STP", "PIN")
_NOT_IN_88 = {
    **dict.fromkeys(("MUL", "DIV", "MOD", "SNE", "NOP", *_P_SPACE), "Do without it, or choose '94 rules"),
    "SEQ": "Write CMP",
    "ORG": "Name the start after END",
}

_ALL_88, _NOT_IMMEDIATE = "#$@<", "$@<"
_MODES_88 = {
    Opcode.DAT: ("#<", "#<"),
    Opcode.SLT: (_ALL_88, _ALL_88),
    **dict.fromkeys((Opcode.MOV, Opcode.ADD, Opcode.SUB, Opcode.CMP), (_ALL_88, _NOT_IMMEDIATE)),
    **dict.fromkeys((Opcode.JMP, Opcode.JMZ, Opcode.JMN, Opcode.DJN, Opcode.SPL), (_NOT_IMMEDIATE, _ALL_88)),
}

REFUSED_OPERATIONS: dict[Dialect, dict[str, str]] = {
    "94": {},
    "94nop": {
        name: f"{name} needs P-space, which these rules leave out. Remove it, or choose the '94' rules"
        for name in _P_SPACE
    },
    "88": {name: f"ICWS'88 has no {name}. {remedy}" for name, remedy in _NOT_IN_88.items()},
}
"""The operations that each dialect lacks, with the error for each."""


def check_88(opcode: Opcode, has_modifier: bool, a_mode: Mode, b_mode: Mode) -> None:
    if has_modifier:
        raise LineError(f"ICWS'88 has no modifiers. Write plain {opcode.name}, or choose '94 rules")
    for side, mode, allowed in zip("AB", (a_mode, b_mode), _MODES_88[opcode], strict=True):
        if mode.symbol not in allowed:
            raise LineError(
                f"ICWS'88 does not allow the mode {mode.symbol} in the {side} operand of {opcode.name}. "
                f"Use one of {' '.join(allowed)}"
            )
