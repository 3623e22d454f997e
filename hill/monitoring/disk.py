"""Check that the database's disk has room for a submission. Start at require_room()."""

import secrets
import shutil

from sqlalchemy import delete, insert

import mars
from hill.errors import StorageError
from hill.storage.database import Database
from hill.storage.models import ServerValue

ROOM_BYTES = 4 * mars.MAX_SOURCE_BYTES  # the largest warrior, with its matches


def require_room(database: Database) -> None:
    """Raise if there is none. This writes only after a write has failed, so it is cheap to poll."""
    if database.sqlite_file and shutil.disk_usage(database.sqlite_file.parent).free < ROOM_BYTES:
        raise StorageError("The server's disk is full. Its operator must make room.")
    # Quotas, and PostgreSQL's disk, show only in a write. A small one may still fit in a half-empty page.
    if database.disk_has_failed:
        name = f"filler {secrets.token_hex(8)}"
        with database.write() as session:
            session.execute(insert(ServerValue).values(name=name, value=secrets.token_hex(ROOM_BYTES // 2)))
            session.execute(delete(ServerValue).where(ServerValue.name == name))
        database.disk_has_failed = False
