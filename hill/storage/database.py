"""Connections and transactions, alike on SQLite and PostgreSQL. Start at Database.open()."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any, Self, cast

from filelock import FileLock
from sqlalchemy import URL, Connection, CursorResult, Engine, Executable, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.exc import DBAPIError, OperationalError
from sqlalchemy.orm import Session, SessionTransaction, sessionmaker

from hill.errors import NotFoundError, StorageError
from hill.settings import Settings
from hill.storage.migrations import migrate
from hill.storage.models.base import Base
from hill.storage.outages import is_disk_failure, is_disk_full

SQLITE_FILE = "corehill.db"
OLDEST_SQLITE = (3, 35)  # the first with RETURNING
BUSY_SECONDS = 30
KEPT_WAL_BYTES = 16 * 2**20  # SQLite's log swells while a backup reads, and would never shrink
SQLITE_PRAGMAS = (
    "journal_mode=WAL",
    "foreign_keys=ON",
    f"journal_size_limit={KEPT_WAL_BYTES}",
    "secure_delete=ON",  # or deleted rows stay readable in free pages
)
SCRUB_SECONDS = 2
# A machine that vanishes closes no connection. These free its locks, and end our waits for it, in a minute.
KEEPALIVES = {"keepalives_idle": 30, "keepalives_interval": 10, "keepalives_count": 3}
CONNECT_SECONDS = 10
MAX_ID = 2**63 - 1
NEW_WORK = "new work"  # a key in Session.info


class Database:
    """A process's access to the database. It carries the settings too, so functions need nothing else."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        # A listener on an engine slows every statement, so sessions use an engine that has none.
        without_listeners = _engine(settings)
        self.engine = without_listeners.execution_options()
        self.new_work = threading.Event()
        """Set after each commit that queued work. The dispatcher waits on it."""
        self.disk_has_failed = False
        """Set when the disk refuses a write. The health check clears it once there is room again."""
        on_sqlite = self.engine.dialect.name == "sqlite"
        file = self.engine.url.database
        self.sqlite_file = Path(file) if on_sqlite and file else None
        snapshot: dict[str, Any] = {} if on_sqlite else {"isolation_level": "REPEATABLE READ"}
        self._readers = sessionmaker(without_listeners.execution_options(**snapshot))
        self._writers = {
            redoable: sessionmaker(
                without_listeners.execution_options(writes=True, redoable=redoable), expire_on_commit=False
            )
            for redoable in (False, True)
        }
        if on_sqlite:
            event.listen(self.engine, "begin", _begin_on_sqlite)
            for sessions in (self._readers, *self._writers.values()):
                event.listen(sessions, "after_begin", _begin_session_on_sqlite)
        # SQLite makes a blocked writer sleep and poll. Our own threads get their turn sooner from a lock.
        self._writing: AbstractContextManager[Any] = threading.RLock() if on_sqlite else nullcontext()

    @classmethod
    def open(cls, settings: Settings, *, create: bool = True, upgrade: bool = True) -> Self:
        """Connect, and create or upgrade the schema unless told not to."""
        if not (create or settings.database_url or (settings.data / SQLITE_FILE).exists()):
            raise StorageError(
                f"There is no database in {settings.data}. Name the server's folder with --data."
            )
        try:
            database = cls(settings)
            # Two processes that switch a new file to WAL at once do not wait for each other.
            with nullcontext() if settings.database_url else FileLock(settings.data / "migrate.lock"):
                if upgrade:
                    migrate(database.engine)
                else:
                    database.engine.connect().close()
        except DBAPIError as error:
            named_by = " in COREHILL_DATABASE_URL" if settings.database_url else ""
            raise StorageError(f"Cannot open the database{named_by}: {error.orig}") from None
        except OSError as error:
            raise StorageError(f"Cannot use the data folder {settings.data}: {error.strerror}") from None
        return database

    def read(self) -> Session:
        """A consistent view that blocks nobody. Use it in `with`; its objects stay readable afterwards."""
        return self._readers()

    @contextmanager
    def write(self, *, redoable: bool = False) -> Iterator[Session]:
        """A transaction that commits unless an exception ends it. Keep slow work outside.

        On SQLite a redoable one does not wait for the disk, so a power cut may undo it, though never in part.
        """
        try:
            with self._writing, self._writers[redoable].begin() as session:
                yield session
        except OperationalError as error:
            self.disk_has_failed |= is_disk_failure(error)
            raise
        if session.info.get(NEW_WORK):
            self.new_work.set()

    def scrub(self) -> None:
        """Empty SQLite's log, which holds old copies of deleted rows.

        Writers wait meanwhile, so this gives way to a long reader such as a backup.
        """
        if self.engine.dialect.name == "sqlite":
            with self._writing, closing(sqlite3.connect(str(self.engine.url.database), SCRUB_SECONDS)) as own:
                own.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.engine.dispose()


def _engine(settings: Settings) -> Engine:
    url = _url(settings)
    # Statement parameters hold private source, so they stay out of error messages.
    options = {"hide_parameters": True, "pool_size": 8, "max_overflow": -1}
    options["pool_use_lifo"] = True  # the connection used last has its pages and statements cached
    if url.get_backend_name() != "sqlite":
        return _postgresql_engine(url, options)
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise StorageError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Corehill needs 3.35 or newer. Use a "
            "Python that brings its own, such as conda-forge's, or set COREHILL_DATABASE_URL to PostgreSQL."
        )
    engine = create_engine(url, connect_args={"timeout": BUSY_SECONDS}, **options)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        connection.isolation_level = None  # we send BEGIN ourselves
        for pragma in SQLITE_PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _begin_session_on_sqlite(
    _session: Session, transaction: SessionTransaction, connection: Connection
) -> None:
    if not transaction.nested:
        _begin_on_sqlite(connection)


def _begin_on_sqlite(connection: Connection) -> None:
    options, cursor = connection.get_execution_options(), connection.connection.cursor()
    if options.get("writes"):
        cursor.execute(f"PRAGMA synchronous={'NORMAL' if options.get('redoable') else 'FULL'}")
        # A transaction that reads first and writes later fails at once if another wrote in between.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        cursor.execute("BEGIN")


def _postgresql_engine(url: URL, options: dict[str, Any]) -> Engine:
    defaults = KEEPALIVES | {"connect_timeout": CONNECT_SECONDS}
    timeouts = {name: value for name, value in defaults.items() if name not in url.query}
    try:
        engine = create_engine(url, pool_pre_ping=True, connect_args=timeouts, **options)
    except ImportError:
        raise StorageError(
            "COREHILL_DATABASE_URL names PostgreSQL, but its driver is missing. "
            'Install it with: pip install "psycopg[binary]"'
        ) from None

    @event.listens_for(engine, "connect")
    def configure(connection: DBAPIConnection, _record: object) -> None:
        connection.cursor().execute(
            ";".join(f"SET tcp_{name} = {value}" for name, value in KEEPALIVES.items())
        )
        connection.commit()

    return engine


def explain_outage(error: OperationalError) -> StorageError:
    """Describe a database failure to users. The driver's own words may name its host and user."""
    if is_disk_full(error):
        return StorageError("The server's disk is full, so this was not stored. Its operator must make room.")
    if is_disk_failure(error):
        return StorageError(
            "The server cannot write to its disk, which may be full. Its operator must check it."
        )
    return StorageError("The server's database does not answer. Try again shortly.")


def _url(settings: Settings) -> URL:
    if settings.database_url:
        return make_url(settings.database_url)
    settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = settings.data / SQLITE_FILE
    if not path.exists():
        path.touch(mode=0o600)  # SQLite gives its journal files the same mode
    return URL.create("sqlite", database=str(path))


def rows_changed(session: Session, statement: Executable) -> int:
    """Run a conditional UPDATE or DELETE, and say how many rows met the condition."""
    result = session.execute(statement, execution_options={"synchronize_session": False})
    return cast(CursorResult[Any], result).rowcount


def upsert(session: Session, model: type[Base]) -> sqlite.Insert | postgresql.Insert:
    """An INSERT with the ON CONFLICT methods, which both databases spell alike."""
    on_sqlite = session.get_bind().dialect.name == "sqlite"
    return sqlite.insert(model) if on_sqlite else postgresql.insert(model)


def checked_id(number: int, noun: str) -> int:
    """Refuse an id from outside that no column could hold."""
    if not 0 < number <= MAX_ID:
        raise NotFoundError(f"There is no such {noun}.")
    return number
