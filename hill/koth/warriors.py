"""Store an assembled warrior, with the texts that its page shows."""

from typing import Any

from sqlalchemy.orm import Session

import mars
from hill.rules.assembling import stored_name
from hill.rules.directives import shown_part
from hill.storage.models import Hill, Warrior
from hill.storage.programs import store_program
from hill.storage.rows import insert_now
from mars.assembler.source import read_source

MAX_URL_CHARACTERS = 500
MAX_STRATEGY_CHARACTERS = 10_000


def store_warrior(
    session: Session, hill: Hill, assembled: mars.Warrior, source: str, publish: bool, **columns: Any
) -> Warrior:
    """Store a warrior and its code. `columns` give its origin, its state and its owner."""
    shown = shown_part(source)
    published = shown if publish else None
    strategy = assembled.strategy if shown == source else "\n".join(read_source(shown).strategy)
    warrior = Warrior(
        id=store_program(session, assembled),
        hill=hill,
        hill_id=hill.id,
        name=stored_name(assembled.name),
        author=stored_name(assembled.author),
        date=stored_name(assembled.date),
        url=stored_name(assembled.url, MAX_URL_CHARACTERS),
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
