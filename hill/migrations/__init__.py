"""Bring a database to the current schema. Start at migrate().

After changing a model, write a revision with `python -m hill.migrations "What changed"` and read it through.
"""

from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine

from hill.errors import StorageError

MIGRATION_LOCK = 0xC07E_4111  # any number that names our advisory lock on PostgreSQL
NEWER = "A newer version of Corehill wrote this database. Upgrade Corehill to open it."
OLDER = "The database has an older schema than this Corehill, or none. Run `corehill migrate` first."


def alembic_config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


def migrate(engine: Engine) -> None:
    """Upgrade in one transaction. Processes that start together take turns."""
    with engine.connect().execution_options(writes=True) as connection:
        connection.detach()  # its settings must not return to the pool
        if engine.dialect.name == "sqlite":
            # Batch mode drops and rebuilds a table, which would cascade into the rows that refer to it.
            connection.connection.cursor().execute("PRAGMA foreign_keys=OFF")
        with connection.begin():
            if engine.dialect.name == "postgresql":
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")
            _upgrade(connection)


def schema_problem(engine: Engine) -> str | None:
    """Why a process that does not migrate cannot use this database, if it cannot."""
    with engine.connect() as connection:
        stored = set(MigrationContext.configure(connection).get_current_heads())
    if stored == set(_scripts().get_heads()):
        return None
    return NEWER if _is_newer(stored) else OLDER


@cache
def _scripts() -> ScriptDirectory:
    return ScriptDirectory.from_config(alembic_config())


def _is_newer(stored: set[str]) -> bool:
    return bool(stored - {script.revision for script in _scripts().walk_revisions()})


def _upgrade(connection: Connection) -> None:
    config = alembic_config(connection)
    stored = set(MigrationContext.configure(connection).get_current_heads())
    if _is_newer(stored):
        raise StorageError(NEWER)
    if stored != set(_scripts().get_heads()):
        command.upgrade(config, "heads")
