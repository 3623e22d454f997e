"""Copy a database, as it is at one moment, while it goes on working. Start at back_up()."""

from contextlib import closing
from typing import IO

from sqlalchemy import JSON, Connection, MetaData, Table, Text, cast, select

from hill.errors import StorageError
from hill.storage.backups.archive import END, Header, TableHeading, Writer
from hill.storage.backups.counters import last_id
from hill.storage.backups.lines import ROWS_PER_LINE
from hill.storage.database import Database
from hill.storage.migrations import VERSION_TABLE, latest_revision, stored_revision
from hill.storage.models import Base
from hill.storage.models.base import utc_now


def back_up(database: Database, output: IO[bytes]) -> int:
    """Write a backup, and return the number of rows."""
    with database.read() as session:
        connection = session.connection()
        revision = stored_revision(connection)
        if revision is None:
            raise StorageError("The database is empty, so there is nothing to back up.")
        with closing(Writer(output)) as writer:
            writer.write(Header(revision=revision, created_at=utc_now()))
            rows = sum(_copy(connection, table, writer) for table in _tables(connection, revision))
            writer.write(END)
    return rows


def _tables(connection: Connection, revision: str) -> list[Table]:
    """The tables to copy: those of the models, or every table if the schema is another version's."""
    stored = MetaData()
    stored.reflect(connection, only=list(Base.metadata.tables) if revision == latest_revision() else None)
    return [table for name, table in sorted(stored.tables.items()) if name != VERSION_TABLE]


def _copy(connection: Connection, table: Table, writer: Writer) -> int:
    writer.write(TableHeading(table=table.name, columns=table.c.keys(), last_id=last_id(connection, table)))
    # JSON travels as its text, which keeps SQL's NULL apart from JSON's null.
    columns = [cast(column, Text) if isinstance(column.type, JSON) else column for column in table.c]
    everything = select(*columns).order_by(*table.primary_key).execution_options(yield_per=ROWS_PER_LINE)
    count = 0
    for rows in connection.execute(everything).partitions():
        writer.write([tuple(row) for row in rows])
        count += len(rows)
    return count
