"""Read and set the counters that give out ids, so that a restored server never reuses an id."""

from sqlalchemy import Connection, Table, column, delete, func, insert, select, table

SQLITE_COUNTERS = table("sqlite_sequence", column("name"), column("seq"))


def last_id(connection: Connection, counted: Table) -> int:
    if connection.dialect.name == "sqlite":
        counter = select(SQLITE_COUNTERS.c.seq).where(SQLITE_COUNTERS.c.name == counted.name)
        # A table without AUTOINCREMENT has no counter, but its twin on PostgreSQL needs one.
        key = counted.autoincrement_column
        highest = connection.scalar(select(func.max(key))) if key is not None else 0
        return max(connection.scalar(counter) or 0, highest or 0)
    sequence = _sequence(connection, counted)
    return connection.scalar(select(func.pg_sequence_last_value(sequence))) or 0 if sequence else 0


def set_last_id(connection: Connection, counted: Table, value: int) -> None:
    if not value:
        return
    if connection.dialect.name == "sqlite":
        connection.execute(delete(SQLITE_COUNTERS).where(SQLITE_COUNTERS.c.name == counted.name))
        connection.execute(insert(SQLITE_COUNTERS).values(name=counted.name, seq=value))
    elif sequence := _sequence(connection, counted):
        connection.execute(select(func.setval(sequence, value)))


def _sequence(connection: Connection, counted: Table) -> str | None:
    key = counted.autoincrement_column
    if key is None:
        return None
    name = connection.dialect.identifier_preparer.format_table(counted)
    sequence: str | None = connection.scalar(select(func.pg_get_serial_sequence(name, key.name)))
    return sequence
