"""A Redcode instruction, and its form: one number for its opcode, modifier and two modes."""

from enum import IntEnum
from functools import cache
from typing import NamedTuple, Self, TypeVar

from mars.checks import whole_number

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


_Part = TypeVar("_Part", Opcode, Modifier, Mode)


def _member(kind: type[_Part], value: object, name: str) -> _Part:
    """The member itself, or the one with that number."""
    if isinstance(value, kind):
        return value
    wanted = f"a mars.{kind.__name__}, such as {kind.__name__}.{kind(0).name}"
    if isinstance(value, Opcode | Modifier | Mode):
        raise TypeError(f"{name} must be {wanted}, not {type(value).__name__}.{value.name}")
    return kind(whole_number(value, name, wanted))


@cache
def _parts_of_form(form: int) -> tuple[Opcode, Modifier, Mode, Mode]:
    opcode, modifier, a_mode, b_mode = split_form(whole_number(form, "form"))
    return Opcode(opcode), Modifier(modifier), Mode(a_mode), Mode(b_mode)


class _InstructionParts(NamedTuple):
    opcode: Opcode
    modifier: Modifier
    a_mode: Mode
    a: int
    b_mode: Mode
    b: int


class Instruction(_InstructionParts):
    """The contents of one cell. The fields `a` and `b` are from 0 to the core size - 1."""

    __slots__ = ()

    def __new__(cls, opcode: Opcode, modifier: Modifier, a_mode: Mode, a: int, b_mode: Mode, b: int) -> Self:
        parts = (
            _member(Opcode, opcode, "opcode"),
            _member(Modifier, modifier, "modifier"),
            _member(Mode, a_mode, "a_mode"),
            whole_number(a, "a"),
            _member(Mode, b_mode, "b_mode"),
            whole_number(b, "b"),
        )
        return tuple.__new__(cls, parts)

    @classmethod
    def from_form(cls, form: int, a: int, b: int) -> Self:
        opcode, modifier, a_mode, b_mode = _parts_of_form(form)
        return tuple.__new__(
            cls, (opcode, modifier, a_mode, whole_number(a, "a"), b_mode, whole_number(b, "b"))
        )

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
