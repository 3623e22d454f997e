"""Read a backup's lines of JSON in bounded memory, however long they are. Start at read_line().

Each function raises ValueError or RecursionError for a line that no backup has.
"""

import io
import json
from collections.abc import Iterator
from typing import Any

ROWS_PER_LINE = 200
PIECE_BYTES = 2**20  # a line up to this long is parsed at once, and a longer one a value at a time
MAX_ROW_BYTES = 64 * 2**20  # the longest real row, the outcome of a class of 3,000, has a fraction of this
MAX_COLUMNS = 200


class RowTooLongError(ValueError):
    pass


def read_line(source: io.BufferedIOBase) -> Iterator[Any]:
    """Yield the next line's value. A long line can only be a list of rows, and comes as lists of one row."""
    start = source.readline(PIECE_BYTES).decode("ascii")
    if len(start) < PIECE_BYTES or start.endswith("\n"):
        yield json.loads(start)
    else:
        yield from ([row] for row in _LongLine(source, start).rows())


class _LongLine:
    def __init__(self, source: io.BufferedIOBase, start: str) -> None:
        self._source, self._text, self._at = source, start, 0
        self._decode = json.JSONDecoder().raw_decode

    def rows(self) -> Iterator[list[Any]]:
        self._take("[")
        for _ in range(ROWS_PER_LINE):
            yield self._row()
            if self._take(",]") == "]":
                self._take("\n")
                return
        raise ValueError("too many rows")

    def _row(self) -> list[Any]:
        self._take("[")
        values, room = [], MAX_ROW_BYTES
        for _ in range(MAX_COLUMNS):
            value, length = self._value(room)
            values.append(value)
            room -= length
            if self._take(",]") == "]":
                return values
        raise ValueError("too many columns")

    def _value(self, room: int) -> tuple[Any, int]:
        """A string, number, boolean or null, with its length in the file."""
        if self._peek() in "[{":
            raise ValueError("nesting")
        while True:
            try:
                value, end = self._decode(self._text, self._at)
                if self._text.startswith((",", "]"), end):  # or a number may have been cut in two
                    length, self._at = end - self._at, end
                    return value, length
            except json.JSONDecodeError:
                pass
            unread = len(self._text) - self._at
            if unread > room:
                raise RowTooLongError
            self._read_more(min(unread, room - unread))  # doubling keeps the parsing linear

    def _take(self, allowed: str) -> str:
        if (mark := self._peek()) not in allowed:
            raise ValueError("a misplaced character")
        self._at += 1
        return mark

    def _peek(self) -> str:
        if self._at == len(self._text):
            self._read_more(0)
        return self._text[self._at]

    def _read_more(self, wanted: int) -> None:
        if self._text.endswith("\n") or not (more := self._source.readline(max(wanted, PIECE_BYTES))):
            raise ValueError("the line is cut short")
        self._text, self._at = self._text[self._at :] + more.decode("ascii"), 0
