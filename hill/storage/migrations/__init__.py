"""Bring a database to the current schema. Start at migrate().

After changing a model, write a revision with `python -m hill.storage.migrations "What changed"`,
and read it through.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine

from hill.errors import StorageError

MIGRATION_LOCK = 0xC07E_4111  # any number that names our advisory lock on PostgreSQL
VERSION_TABLE = "alembic_version"
NEWER = "A newer version of Corehill wrote this database. Upgrade Corehill to open it."
OLDER = "The database has an older schema than this Corehill, or none. Run `corehill migrate` first."


def alembic_config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


def migrate(engine: Engine) -> None:
    with changing_schema(engine) as connection:
        upgrade(connection)


@contextmanager
def changing_schema(engine: Engine) -> Iterator[Connection]:
    """One transaction, tables and all. Processes that start together take turns."""
    with engine.connect().execution_options(writes=True) as connection:
        connection.detach()  # its settings must not return to the pool
        if engine.dialect.name == "sqlite":
            # Batch mode drops and rebuilds a table, which would cascade into the rows that refer to it.
            connection.connection.cursor().execute("PRAGMA foreign_keys=OFF")
        with connection.begin():
            if engine.dialect.name == "postgresql":
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")
            yield connection


def upgrade(connection: Connection, revision: str | None = None) -> None:
    """To the given revision, or to the latest."""
    stored, wanted = stored_revision(connection), revision or latest_revision()
    if stored and not is_known(stored):
        raise StorageError(NEWER)
    if stored != wanted:
        command.upgrade(alembic_config(connection), wanted)


def schema_problem(engine: Engine) -> str | None:
    """Why a process that does not migrate cannot use this database, if it cannot."""
    with engine.connect() as connection:
        stored = stored_revision(connection)
    if stored == latest_revision():
        return None
    return NEWER if stored and not is_known(stored) else OLDER


def stored_revision(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def latest_revision() -> str:
    (head,) = _scripts().get_heads()
    return head


def is_known(revision: str) -> bool:
    return any(script.revision == revision for script in _scripts().walk_revisions())


@cache
def _scripts() -> ScriptDirectory:
    return ScriptDirectory.from_config(alembic_config())
