"""Collect the errors and warnings of one assembly, without repeats. Start at DiagnosticLog."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import NoReturn

from mars.assembler.limits import MAX_DIAGNOSTICS
from mars.assembler.syntax import Line
from mars.diagnostic import AssemblyError, Diagnostic
from mars.text import printable

_Found = dict[tuple[int | None, str], Diagnostic]


class LineError(Exception):
    """A mistake in one line. The assembler reports it and goes on with the next."""


class DiagnosticLog:
    def __init__(self) -> None:
        self._errors: _Found = {}
        self._warnings: _Found = {}
        self._suggestions: dict[str, str | None] = {}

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

    def fatal_error(self, line: Line | None, message: str) -> NoReturn:
        """Log an error that makes the rest of the source meaningless, and raise AssemblyError now."""
        _record(self._errors, line, message)
        raise AssemblyError(_in_order(self._errors), self.warnings())

    def raise_errors(self) -> None:
        if self._errors:
            raise AssemblyError(_in_order(self._errors), self.warnings())

    def suggest(self, word: str, known: Iterable[str]) -> str | None:
        """A hint such as `Did you mean 'bomb'?` for a misspelt word, if a known word is close to it."""
        from difflib import get_close_matches

        # The comparison is slow, so it sees only as many names and typos as a real warrior has.
        if word not in self._suggestions and len(self._suggestions) < MAX_DIAGNOSTICS:
            spellings = {name[:24].lower(): name for name in islice(known, 300)}
            closest = get_close_matches(word[:24].lower(), spellings, n=1)
            self._suggestions[word] = f"Did you mean {quote(spellings[closest[0]])}?" if closest else None
        return self._suggestions.get(word)

    def warnings(self) -> tuple[Diagnostic, ...]:
        return tuple(_in_order(self._warnings))


def diagnostic(line: Line | None, message: str) -> Diagnostic:
    if line is None:
        return Diagnostic(None, "", message)
    return Diagnostic(line.number, _shorten(line.text.strip(), 200), message)


def _record(found: _Found, line: Line | None, message: str) -> None:
    number = line.number if line else None
    # A FOR repeats a mistake with other numbers or another hint, so the key leaves those out.
    key = (number, re.sub("[-0-9]+", "", message.partition(". ")[0]))
    if key not in found:
        found[key] = diagnostic(line, message)


def _in_order(found: _Found) -> list[Diagnostic]:
    return sorted(found.values(), key=lambda diagnostic: (diagnostic.line is None, diagnostic.line))


def _shorten(text: str, length: int) -> str:
    return printable(text if len(text) <= length else text[:length] + "...")


def quote(text: str) -> str:
    return f"'{_shorten(text.strip(), 40)}'"
