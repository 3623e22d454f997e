"""Store and load assembled code."""

from collections.abc import Iterable

from sqlalchemy import bindparam, insert, select
from sqlalchemy.orm import Session

import mars
from hill.rules.code import Code
from hill.storage.models import Program

STORE = insert(Program).returning(Program.id)
LOAD = select(Program.id, Program.core_size, Program.start, Program.pin, Program.code).where(
    Program.id.in_(bindparam("ids"))
)


def store_program(session: Session, warrior: mars.Warrior) -> int:
    """Returns the id by which matches name this code."""
    core_size, start, pin, cells = Code.of(warrior)
    columns = {"core_size": core_size, "start": start, "pin": pin, "code": cells}
    return session.connection().execute(STORE, columns).scalar_one()


def load_programs(session: Session, ids: Iterable[int]) -> dict[int, Code]:
    rows = session.connection().execute(LOAD, {"ids": list(ids)}).all()
    return {row[0]: Code._make(row[1:]) for row in rows}
