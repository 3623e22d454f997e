"""Tell a full disk or an absent database from a fault in our code."""

import errno

from sqlalchemy.exc import OperationalError

POSTGRESQL_DISK_FULL = "53100"
POSTGRESQL_GONE = ("08", "57P")  # the classes of codes for a lost connection and a shutdown
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in NO_ROOM
    return _code(error) in ("SQLITE_FULL", POSTGRESQL_DISK_FULL)


def is_disk_failure(error: BaseException) -> bool:
    """SQLite reports an exhausted quota, and some full disks, only as an error of input or output."""
    return is_disk_full(error) or _code(error).startswith("SQLITE_IOERR")


def is_database_down(error: BaseException) -> bool:
    # An error that psycopg raises itself, as for a refused connection, has no code.
    return isinstance(error, OperationalError) and (
        not _code(error) or _code(error).startswith(POSTGRESQL_GONE)
    )


def _code(error: BaseException) -> str:
    cause = error.orig if isinstance(error, OperationalError) else None
    return getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or ""
