"""Write one mapped object at once, without the ORM's unit of work.

Flushes would be a large part of a nano challenge's time. The object ends up as after a flush.
"""

from functools import cache
from typing import Any, cast

from sqlalchemy import Insert, Table, Update, bindparam
from sqlalchemy.orm import Session, make_transient_to_detached
from sqlalchemy.orm.attributes import set_committed_value

from hill.storage.models.base import Base


def insert_now(session: Session, row: Base) -> None:
    """Insert an object that has an `id`. Set its foreign keys as columns, beside any relationships."""
    table = _table(row)
    names = _column_names(table)
    given = {name: value for name, value in vars(row).items() if value is not None and name in names}
    session.flush()  # whatever was changed earlier goes first
    result = session.connection().execute(_insert(table), given)
    assert result.inserted_primary_key
    stored = cast(dict[str, Any], result.last_inserted_params()) | {"id": result.inserted_primary_key.id}
    for name in names - given.keys():
        set_committed_value(row, name, stored.get(name))
    make_transient_to_detached(row)
    session.add(row)


def update_now(session: Session, row: Base, **columns: Any) -> None:
    """Update columns of a stored object that has an `id`."""
    session.flush()
    session.connection().execute(_update(_table(row)), {"row_id": row.id, **columns})  # type: ignore[attr-defined]
    for name, value in columns.items():
        set_committed_value(row, name, value)


def _table(row: Base) -> Table:
    assert isinstance(row.__table__, Table)
    return row.__table__


@cache
def _column_names(table: Table) -> frozenset[str]:
    return frozenset(table.c.keys())


@cache
def _insert(table: Table) -> Insert:
    return table.insert()


@cache
def _update(table: Table) -> Update:
    return table.update().where(table.c.id == bindparam("row_id"))
