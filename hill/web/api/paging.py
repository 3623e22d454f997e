"""Every list is paged alike: ask with `offset` and `limit`, and go on at `next_offset` until it is null."""

from collections.abc import Sequence
from typing import Any

from pydantic import ConfigDict, Field

from hill.reports.base import Documented

DEFAULT_ROWS, MAX_ROWS = 100, 1000
MAX_OFFSET = 2**31 - 1


class Asked(Documented):
    """What a request may hold. A misspelt name is refused, because ignoring it would give a wrong answer."""

    model_config = ConfigDict(extra="forbid")


class Paging(Asked):
    offset: int = Field(default=0, ge=0, le=MAX_OFFSET)
    limit: int = Field(default=DEFAULT_ROWS, ge=1, le=MAX_ROWS)

    @property
    def fetch_limit(self) -> int:
        """The rows to fetch. The one past the page tells that another page follows."""
        return self.limit + 1

    def next_offset(self, rows_from_offset: int) -> int | None:
        return self.offset + self.limit if rows_from_offset > self.limit else None

    def page(self, rows: Sequence[Any], name: str = "items") -> dict[str, Any]:
        """The fields of an answer, given the rows from the offset on."""
        return {name: rows[: self.limit], "next_offset": self.next_offset(len(rows))}


class Paged(Documented):
    next_offset: int | None
    """The `offset` of the next page, or null on the last."""
