"""Assemble a sender's text under a hill's terms. Start at assemble_for()."""

import mars
from hill.errors import BadWarriorError
from hill.rules.terms import Terms

MAX_NAME_CHARACTERS = 100


def source_text(source: str | bytes) -> str:
    """Decode a source. One that is too large is refused before anything reads it."""
    if len(source) > mars.MAX_SOURCE_BYTES:
        message = f"the source is larger than {mars.MAX_SOURCE_BYTES // 1024} KB. Send the warrior alone"
        raise BadWarriorError([mars.Diagnostic(None, "", message)])
    return source if isinstance(source, str) else mars.decode(source)


def assemble_for(terms: Terms, text: str) -> mars.Warrior:
    try:
        return mars.assemble(text, terms.rules, rounds=terms.rounds, warriors=terms.entrants)
    except mars.AssemblyError as error:
        raise BadWarriorError(error.errors, error.warnings) from None


def stored_name(name: str, limit: int = MAX_NAME_CHARACTERS) -> str:
    """One printable line, because names go into tables, terminals and mail headers."""
    return mars.printable(" ".join(name.split()))[:limit]
