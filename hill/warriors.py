"""From a text to a stored warrior. Start at assemble_for() and store_warrior()."""

from typing import Any

from sqlalchemy.orm import Session

import mars
from hill.directives import shown_part
from hill.errors import BadWarriorError
from hill.models import Hill, Warrior
from hill.programs import store_program
from hill.rows import insert_now
from hill.terms import Terms
from mars.assembler.source import read_source

MAX_NAME_CHARACTERS = 100
MAX_URL_CHARACTERS = 500
MAX_STRATEGY_CHARACTERS = 10_000


def source_text(source: str | bytes) -> str:
    """Refuses an oversized source before anything reads it."""
    if len(source) > mars.MAX_SOURCE_BYTES:
        message = f"the source is larger than {mars.MAX_SOURCE_BYTES // 1024} KB. Send the warrior alone"
        raise BadWarriorError([mars.Diagnostic(None, "", message)])
    return source if isinstance(source, str) else mars.decode(source)


def assemble_for(terms: Terms, text: str) -> mars.Warrior:
    try:
        return mars.assemble(text, terms.rules, rounds=terms.rounds, warriors=terms.entrants)
    except mars.AssemblyError as error:
        raise BadWarriorError(error.errors, error.warnings) from None


def store_warrior(
    session: Session, hill: Hill, assembled: mars.Warrior, source: str, publish: bool, **columns: Any
) -> Warrior:
    """The columns say where it came from, its state and whose it is."""
    shown = shown_part(source)
    published = shown if publish else None
    strategy = assembled.strategy if shown == source else "\n".join(read_source(shown).strategy)
    warrior = Warrior(
        id=store_program(session, assembled),
        hill=hill,
        hill_id=hill.id,
        name=stored_name(assembled.name),
        author=stored_name(assembled.author),
        date=_line(assembled.date, MAX_NAME_CHARACTERS),
        url=_line(assembled.url, MAX_URL_CHARACTERS),
        strategy=mars.printable(strategy)[:MAX_STRATEGY_CHARACTERS],
        length=len(assembled.code),
        digest=assembled.digest,
        source=source,
        published_source=published,
        is_open=published == source,
        **columns,
    )
    insert_now(session, warrior)
    return warrior


def stored_name(name: str) -> str:
    return _line(name, MAX_NAME_CHARACTERS)


def _line(text: str, limit: int) -> str:
    """These go into tables, terminals and mail headers."""
    return mars.printable(" ".join(text.split()))[:limit]
