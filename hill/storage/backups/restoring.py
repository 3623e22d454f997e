"""Load a backup into an empty database, whole or not at all. Start at restore()."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from sqlalchemy import JSON, Connection, MetaData, Table, insert, select
from sqlalchemy.exc import OperationalError, StatementError
from sqlalchemy.schema import AddConstraint, DropConstraint
from sqlalchemy.types import NullType

from hill.errors import ConflictError, InvalidError
from hill.storage.backups.archive import DAMAGED, NEWER, Reader, TableHeading, value_reader
from hill.storage.backups.counters import set_last_id
from hill.storage.database import Database
from hill.storage.migrations import VERSION_TABLE, changing_schema, is_known, upgrade
from hill.storage.models import Base

NOT_MIGRATED = "The backup is damaged: its rows cannot be upgraded to this version of Corehill."
BAD_DATA_ERRORS = (
    ArithmeticError,
    AttributeError,
    LookupError,
    RecursionError,
    StatementError,
    TypeError,
    ValueError,
    struct.error,
)


def restore(database: Database, source: IO[bytes]) -> int:
    """Rebuild the backup's own schema, fill it, and migrate it. Returns the number of rows."""
    reader = Reader(source)
    if not is_known(reader.header.revision):
        raise InvalidError(NEWER)
    with changing_schema(database.engine) as connection:
        _drop_empty_schema(connection)
        upgrade(connection, reader.header.revision)
        stored = MetaData()
        stored.reflect(connection, only=lambda name, _: name != VERSION_TABLE)
        with _bad_data_refused(DAMAGED):  # damage can reach the database before the checksum reveals it
            rows = _load(connection, stored, reader)
        with _bad_data_refused(NOT_MIGRATED):
            upgrade(connection)
    return rows


@contextmanager
def _bad_data_refused(message: str) -> Iterator[None]:
    try:
        yield
    except OperationalError:
        raise  # the database's fault, not the file's
    except BAD_DATA_ERRORS:
        raise InvalidError(message) from None


def _drop_empty_schema(connection: Connection) -> None:
    upgrade(connection)
    for table in Base.metadata.tables.values():
        if connection.dialect.name == "postgresql":
            connection.exec_driver_sql(f'LOCK TABLE "{table.name}"')  # so that it is still empty when dropped
        if connection.scalar(select(1).select_from(table).limit(1)):
            raise ConflictError(
                f"The database is not empty: its table {table.name!r} has rows. "
                "Restore into a new data folder or a new database, before a server starts on it."
            )
    stored = MetaData()
    stored.reflect(connection, only=[*Base.metadata.tables, VERSION_TABLE])
    stored.drop_all(connection)


def _load(connection: Connection, stored: MetaData, reader: Reader) -> int:
    count, headings = 0, list[TableHeading]()
    with _references_checked_last(connection, stored):
        for record in reader.records():
            if isinstance(record, TableHeading):
                if any(earlier.table == record.table for earlier in headings):
                    raise InvalidError(DAMAGED)
                headings.append(record)
                _take_json_as_text(stored.tables[record.table])
                continue
            table = stored.tables[headings[-1].table]
            connection.execute(insert(table), _stored_rows(table, headings[-1].columns, record))
            count += len(record)
    for heading in headings:
        set_last_id(connection, stored.tables[heading.table], heading.last_id)
    return count


def _stored_rows(table: Table, names: list[str], record: list[list[Any]]) -> list[dict[str, Any]]:
    rows = [dict(zip(names, row, strict=True)) for row in record]
    for name in names:
        if read := value_reader(table.c[name]):
            for row in rows:
                row[name] = None if row[name] is None else read(row[name])
    return rows


def _take_json_as_text(table: Table) -> None:
    for column in table.c:
        if isinstance(column.type, JSON):
            column.type = NullType()


@contextmanager
def _references_checked_last(connection: Connection, stored: MetaData) -> Iterator[None]:
    """Check foreign keys only when the block ends, so that rows may come in any order."""
    if connection.dialect.name == "sqlite":  # changing_schema() has turned the checks off
        yield
        if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise InvalidError(DAMAGED)
        return
    keys = [key for table in stored.tables.values() for key in table.foreign_key_constraints]
    for key in keys:
        connection.execute(DropConstraint(key))
    yield
    for key in keys:
        connection.execute(AddConstraint(key))
