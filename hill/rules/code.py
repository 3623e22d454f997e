"""Assembled code in the one form in which it is stored. Start at Code."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

import mars

CELL = np.dtype(("<u2", 3))  # an instruction: form, A and B


class Code(NamedTuple):
    core_size: int
    start: int
    pin: int | None
    cells: bytes

    @classmethod
    def of(cls, warrior: mars.Warrior) -> Self:
        size = warrior.core_size
        cells = np.array([(cell.form, cell.a % size, cell.b % size) for cell in warrior.code], CELL.base)
        return cls(size, warrior.start, warrior.pin, cells.tobytes())

    def warrior(self) -> mars.Warrior:
        code = tuple(mars.Instruction.from_form(*cell) for cell in np.frombuffer(self.cells, CELL).tolist())
        return mars.Warrior(code, self.core_size, self.start, self.pin)


def fighters(programs: Sequence[Code], is_self_fight: bool) -> list[mars.Warrior]:
    """A match's warriors as they fight. Against collusion, a PIN shares P-space only in a self-fight."""
    return [(code if is_self_fight else code._replace(pin=None)).warrior() for code in programs]
