"""The backup's format: gzipped lines of JSON. A Header, each table's TableHeading and rows, then END."""

import base64
import gzip
import json
import zlib
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime
from itertools import chain
from typing import IO, Any

from pydantic import BaseModel
from sqlalchemy import Column, Date, DateTime, LargeBinary

from hill.errors import InvalidError
from hill.storage.backups.lines import MAX_ROW_BYTES, RowTooLongError, read_line

FORMAT = "corehill backup"
VERSION = 1
END = "end"
MAX_HEADER_BYTES = 4096
COMPRESSION = 3  # higher levels take several times as long for a few percent

DAMAGED = "The backup is damaged or cut short."
TOO_LONG = f"The backup is damaged: it has a row of more than {MAX_ROW_BYTES // 2**20} MB."
NOT_A_BACKUP = "This is not a backup that `corehill backup` wrote."
NEWER = "A newer version of Corehill wrote this backup. Upgrade Corehill to restore it."


class Header(BaseModel):
    format: str = FORMAT
    version: int = VERSION
    revision: str
    """The migration that the database had reached."""
    created_at: datetime


class TableHeading(BaseModel):
    table: str
    columns: list[str]
    last_id: int
    """The highest id ever given out, which may belong to a row since deleted. 0 if the table counts none."""


class Writer:
    def __init__(self, output: IO[bytes]) -> None:
        self._packed = gzip.GzipFile("", "wb", COMPRESSION, output)

    def write(self, record: Header | TableHeading | Sequence[Sequence[Any]] | str) -> None:
        self._packed.write(json.dumps(record, default=_plain, separators=(",", ":")).encode() + b"\n")

    def close(self) -> None:
        self._packed.close()


class Reader:
    def __init__(self, source: IO[bytes]) -> None:
        self._packed = gzip.GzipFile(mode="rb", fileobj=source)
        try:
            fields = json.loads(self._packed.readline(MAX_HEADER_BYTES))
            if fields["format"] != FORMAT:
                raise InvalidError(NOT_A_BACKUP)
            if fields["version"] > VERSION:
                raise InvalidError(NEWER)
            self.header = Header.model_validate(fields)
        except (EOFError, zlib.error):
            raise InvalidError(DAMAGED) from None
        except (gzip.BadGzipFile, ValueError, LookupError, TypeError, RecursionError):
            raise InvalidError(NOT_A_BACKUP) from None

    def records(self) -> Iterator[TableHeading | list[list[Any]]]:
        """Yield the headings and rows. Trust none until the last, because the checksum comes at the end."""
        try:
            for record in iter(self._values().__next__, END):
                yield record if _is_rows(record) else TableHeading.model_validate(record)
            if self._packed.read(1):
                raise InvalidError(DAMAGED)
        except RowTooLongError:
            raise InvalidError(TOO_LONG) from None
        except (EOFError, zlib.error, gzip.BadGzipFile, ValueError, RecursionError):
            raise InvalidError(DAMAGED) from None

    def _values(self) -> Iterator[Any]:
        while True:
            yield from read_line(self._packed)


def _is_rows(record: Any) -> bool:
    """Whether this is a list of one or more rows, each a list of plain values."""
    if not isinstance(record, list) or set(map(type, record)) != {list}:
        return False
    return {list, dict}.isdisjoint(map(type, chain.from_iterable(record)))


def value_reader(column: Column[Any]) -> Callable[[Any], object] | None:
    """The reverse of _plain() for this column, or None if JSON holds its values as they are."""
    match column.type:
        case LargeBinary():
            return base64.b64decode
        case DateTime():
            return datetime.fromisoformat
        case Date():
            return date.fromisoformat
    return None


def _plain(value: object) -> Any:
    match value:
        case BaseModel():
            return value.model_dump(mode="json")
        case bytes():
            return base64.b64encode(value).decode()
        case date():
            return value.isoformat()
    raise TypeError(f"A backup cannot hold a {type(value).__name__}")
