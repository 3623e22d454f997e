"""Which part of a long list a page shows. Start at requested_page()."""

from typing import NamedTuple, TypedDict

from flask import request

PAGE_ROWS = 50
MAX_PAGES = 10**6


class Rows(TypedDict):
    offset: int
    limit: int


class Page(NamedTuple):
    number: int
    last: int

    @property
    def rows(self) -> Rows:
        """The offset and the limit, as the functions of hill.reports take them."""
        return {"offset": (self.number - 1) * PAGE_ROWS, "limit": PAGE_ROWS}

    def holding(self, count: int) -> "Page":
        """This page, given its number of rows, in a list of unknown length. A full page may have a next."""
        return Page(self.number, self.number + (count == PAGE_ROWS))


def requested_page(total: int = MAX_PAGES * PAGE_ROWS, argument: str = "page") -> Page:
    last = page_of_rank(max(total, 1))
    return Page(min(max(request.args.get(argument, 1, type=int), 1), last), last)


def page_of_rank(rank: int) -> int:
    return (rank - 1) // PAGE_ROWS + 1
