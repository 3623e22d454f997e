"""Assemble a sender's text under a hill's terms. Start at assemble_for()."""

from collections.abc import Iterator
from contextlib import contextmanager

import mars
from hill.errors import BadWarriorError
from hill.rules.terms import Terms
from mars.assembler.fences import unfenced
from mars.assembler.ignored import ignored_code
from mars.assembler.source import split_programs

MAX_NAME_CHARACTERS = 100


def source_text(source: str | bytes) -> str:
    """Decode a source, and take it out of any Markdown fence. One that is too large is refused unread."""
    if len(source) > mars.MAX_SOURCE_BYTES:
        message = f"the source is larger than {mars.MAX_SOURCE_BYTES // 1024} KB. Send the warrior alone"
        raise BadWarriorError([mars.Diagnostic(None, "", message)])
    with _refusing():
        return unfenced(source)


def assemble_for(terms: Terms, text: str) -> mars.Warrior:
    with _refusing():
        return mars.assemble(unfenced(text), terms.rules, rounds=terms.rounds, warriors=terms.entrants)


def warnings_for(whole_text: str, warrior: mars.Warrior) -> list[mars.Diagnostic]:
    """A warrior's warnings, with one for any second program that was cut off before it was assembled."""
    dropped = ignored_code(whole_text) if len(split_programs(whole_text)) > 1 else []
    return [*(each for each in dropped if each not in warrior.warnings), *warrior.warnings]


def stored_name(name: str, limit: int = MAX_NAME_CHARACTERS) -> str:
    """One printable line, because names go into tables, terminals and mail headers."""
    return mars.printable(" ".join(name.split()))[:limit]


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except mars.AssemblyError as error:
        raise BadWarriorError(error.errors, error.warnings) from None
