"""Collect one assembly's errors and warnings, each once. Start at Findings."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import NoReturn

from mars.assembler.limits import MAX_DIAGNOSTICS
from mars.assembler.syntax import Line
from mars.diagnostic import AssemblyError, Diagnostic
from mars.text import printable

_NUMBERS = re.compile("[0-9]+")
_Found = dict[tuple[int | None, str], Diagnostic]


class LineError(Exception):
    """Spoils one line. The assembler reports it and goes on with the next."""


class Findings:
    def __init__(self) -> None:
        self._errors: _Found = {}
        self._warnings: _Found = {}

    @property
    def failed(self) -> bool:
        return bool(self._errors)

    def error(self, line: Line | None, message: str) -> None:
        _record(self._errors, line, message)
        if len(self._errors) >= MAX_DIAGNOSTICS:
            self.raise_errors()

    def warn(self, line: Line | None, message: str) -> None:
        if len(self._warnings) < MAX_DIAGNOSTICS:
            _record(self._warnings, line, message)

    def refuse(self, line: Line | None, message: str) -> NoReturn:
        """An error after which there is no point in going on."""
        _record(self._errors, line, message)
        raise AssemblyError(_in_order(self._errors), self.warnings())

    def raise_errors(self) -> None:
        if self._errors:
            raise AssemblyError(_in_order(self._errors), self.warnings())

    def warnings(self) -> tuple[Diagnostic, ...]:
        return tuple(_in_order(self._warnings))


def _record(found: _Found, line: Line | None, message: str) -> None:
    number = line.number if line else None
    key = (number, _NUMBERS.sub("", message))  # the turns of a FOR differ only in their numbers
    if key not in found:
        found[key] = Diagnostic(number, _shorten(line.text.strip(), 200) if line else "", message)


def _in_order(found: _Found) -> list[Diagnostic]:
    return sorted(found.values(), key=lambda diagnostic: (diagnostic.line is None, diagnostic.line))


def _shorten(text: str, length: int) -> str:
    return printable(text if len(text) <= length else text[:length] + "...")


def quote(text: str) -> str:
    return f"'{_shorten(text.strip(), 40)}'"


def suggestion(word: str, known: Iterable[str]) -> str | None:
    """A question that offers the known word closest to a misspelt one."""
    from difflib import get_close_matches

    # The comparison is quadratic, so it sees only as much as a real warrior has.
    spellings = {name[:24].lower(): name for name in islice(known, 300)}
    closest = get_close_matches(word[:24].lower(), spellings, n=1)
    return f"Did you mean {quote(spellings[closest[0]])}?" if closest else None
