"""A Redcode instruction, and its form: one number for its opcode, modifier and two modes."""

from enum import IntEnum
from typing import NamedTuple, Self

# The members are in pMARS's order, because its -f checksum adds up their numbers.


class Opcode(IntEnum):
    MOV = 0
    ADD = 1
    SUB = 2
    MUL = 3
    DIV = 4
    MOD = 5
    JMZ = 6
    JMN = 7
    DJN = 8
    CMP = 9
    SLT = 10
    SPL = 11
    DAT = 12
    JMP = 13
    SEQ = 14
    SNE = 15
    NOP = 16
    LDP = 17
    STP = 18


class Modifier(IntEnum):
    A = 0
    B = 1
    AB = 2
    BA = 3
    F = 4
    X = 5
    I = 6  # noqa: E741


class Mode(IntEnum):
    IMMEDIATE = 0
    DIRECT = 1
    B_INDIRECT = 2
    B_PREDECREMENT = 3
    B_POSTINCREMENT = 4
    A_INDIRECT = 5
    A_PREDECREMENT = 6
    A_POSTINCREMENT = 7

    @property
    def symbol(self) -> str:
        return MODE_SYMBOLS[self]


MODE_SYMBOLS = "#$@<>*{}"
MODE_COUNT = len(Mode)
MODIFIER_COUNT = len(Modifier)
FORM_COUNT = len(Opcode) * MODIFIER_COUNT * MODE_COUNT * MODE_COUNT


def join_form(opcode: int, modifier: int, a_mode: int, b_mode: int) -> int:
    """Pack the four parts into a form. It is plain arithmetic, so arrays and the kernel can use it."""
    return ((opcode * MODIFIER_COUNT + modifier) * MODE_COUNT + a_mode) * MODE_COUNT + b_mode


def split_form(form: int) -> tuple[int, int, int, int]:
    """The inverse of join_form()."""
    operation = form // (MODE_COUNT * MODE_COUNT)
    return (
        operation // MODIFIER_COUNT,
        operation % MODIFIER_COUNT,
        form // MODE_COUNT % MODE_COUNT,
        form % MODE_COUNT,
    )


def signed(field: int, core_size: int) -> int:
    """A field as people read it: in a core of 8000, 7999 is -1."""
    return field - core_size if field > core_size // 2 else field


class Instruction(NamedTuple):
    """The contents of one cell. The fields `a` and `b` are from 0 to the core size - 1."""

    opcode: Opcode
    modifier: Modifier
    a_mode: Mode
    a: int
    b_mode: Mode
    b: int

    @classmethod
    def from_form(cls, form: int, a: int, b: int) -> Self:
        opcode, modifier, a_mode, b_mode = split_form(form)
        return cls(Opcode(opcode), Modifier(modifier), Mode(a_mode), a, Mode(b_mode), b)

    @property
    def form(self) -> int:
        return join_form(self.opcode, self.modifier, self.a_mode, self.b_mode)

    def text(self, core_size: int) -> str:
        """The instruction as a line of a load file, without the margins."""
        return (
            f"{self.opcode.name}.{self.modifier.name:<2} "
            f"{self.a_mode.symbol}{signed(self.a, core_size):6}, "
            f"{self.b_mode.symbol}{signed(self.b, core_size):6}"
        )


EMPTY_CELL = Instruction(Opcode.DAT, Modifier.F, Mode.DIRECT, 0, Mode.DIRECT, 0)
