"""Bring a database to the current schema. Start at migrate().

After changing a model, write a revision with `python -m hill.migrations "What changed"` and read it through.
"""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine

from hill.errors import StorageError

MIGRATION_LOCK = 0xC07E_4111  # any number that names our advisory lock on PostgreSQL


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


def _upgrade(connection: Connection) -> None:
    config = alembic_config(connection)
    scripts = ScriptDirectory.from_config(config)
    stored = set(MigrationContext.configure(connection).get_current_heads())
    if stored - {script.revision for script in scripts.walk_revisions()}:
        raise StorageError("A newer version of Corehill wrote this database. Upgrade Corehill to open it.")
    if stored != set(scripts.get_heads()):
        command.upgrade(config, "heads")
