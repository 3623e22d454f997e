"""Assembled code, to and from the database."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import bindparam, insert, select
from sqlalchemy.orm import Session

import mars
from hill.models import Program

CELL = np.dtype(("<u2", 3))  # a stored instruction: form, A and B


class Code(NamedTuple):
    """A Program's row. A batch loads many, and tuples cost far less than mapped objects."""

    id: int
    core_size: int
    start: int
    pin: int | None
    code: bytes


STORE = insert(Program).returning(Program.id)
LOAD = select(*(getattr(Program, name) for name in Code._fields)).where(Program.id.in_(bindparam("ids")))


def store_program(session: Session, warrior: mars.Warrior) -> int:
    """The id by which matches name this code."""
    columns = {
        "core_size": warrior.core_size,
        "start": warrior.start,
        "pin": warrior.pin,
        "code": _pack(warrior),
    }
    return session.connection().execute(STORE, columns).scalar_one()


def load_programs(session: Session, ids: Iterable[int]) -> dict[int, Code]:
    rows = session.connection().execute(LOAD, {"ids": list(ids)}).all()
    return {program.id: program for program in map(Code._make, rows)}


def cells(program: Code) -> NDArray[np.uint16]:
    return np.frombuffer(program.code, CELL)


def to_warrior(program: Code) -> mars.Warrior:
    code = tuple(mars.Instruction.from_form(*cell) for cell in cells(program).tolist())
    return mars.Warrior(code, program.core_size, program.start, program.pin)


def to_fighters(programs: Sequence[Code]) -> list[mars.Warrior]:
    """A match's entrants as they fight. Against collusion, P-space is shared only in a self-fight."""
    warriors = [to_warrior(program) for program in programs]
    if len({program.id for program in programs}) == 1:
        return warriors
    return [mars.Warrior(warrior.code, warrior.core_size, warrior.start) for warrior in warriors]


def _pack(warrior: mars.Warrior) -> bytes:
    size = warrior.core_size
    return np.array([(cell.form, cell.a % size, cell.b % size) for cell in warrior.code], CELL.base).tobytes()
