"""Let a long run of transactions share the database. Start at paced_write()."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.orm import Session

from hill.storage.database import Database


@contextmanager
def paced_write(database: Database) -> Iterator[Session]:
    """A redoable transaction, and then a pause as long as it took.

    SQLite has no queue for its lock. Other processes poll, and would never find it free in between.
    """
    with database.write(redoable=True) as session:
        session.connection()
        locked_at = time.monotonic()
        yield session
    time.sleep(time.monotonic() - locked_at)
