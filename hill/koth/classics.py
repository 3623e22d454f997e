"""The classic hills that a server opens with. Start at open_classic_hills()."""

from collections.abc import Iterable
from contextlib import suppress

from sqlalchemy import select

from hill.errors import ConflictError, TwinError
from hill.koth.hills import create_hill
from hill.koth.starters import starter_sources
from hill.koth.submit import Channel, Submission, accept, prepare
from hill.rules.terms import CLASSICS, Terms
from hill.storage.database import Database
from hill.storage.models import FormerKey, Hill, Origin


def open_classic_hills(database: Database, keys: Iterable[str]) -> None:
    """Create those that never existed, and queue their starters as ordinary challenges."""
    with database.read() as session:
        existing = set(session.scalars(select(Hill.key).union(select(FormerKey.key))))
    for key in keys:
        if key in CLASSICS and key not in existing:
            # One transaction, so that no crash leaves a hill without its starters.
            with suppress(ConflictError), database.write() as session:
                hill = create_hill(session, key, Terms.named(key), title=CLASSICS[key].title)
                for source in starter_sources(key):
                    starter = Submission(source, key, channel=Channel.IMPORT, origin=Origin.STARTER)
                    with suppress(TwinError):  # raised before anything is written
                        accept(session, database.settings, prepare(database, starter, hill))
