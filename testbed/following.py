"""Run the chores behind search, records and styles, and build a server with many stored warriors."""

import random

from sqlalchemy import insert

from hill.koth.hills import create_hill
from hill.reports.following.indexing import index_words
from hill.reports.following.records import count_records
from hill.reports.following.styling import find_styles
from hill.rules.scoring import TableRow
from hill.rules.states import State
from hill.rules.terms import Terms
from hill.storage import snapshots
from hill.storage.database import Database
from hill.storage.models import Account, Origin, Program, Warrior
from hill.storage.models.base import utc_now

HILLS, PLACES, RARE_WARRIORS = 4, 20, 3
URLS = {
    "search, a rare word": "/search?q=zugzwang",
    "search, a common word": "/search?q=bomber",
    "search, an absent word": "/search?q=nowhere",
    "search, common and rare": "/search?q=bomber+zugzwang",
    "search, common and absent": "/search?q=bomber+nowhere",
    "search, two common words": "/search?q=bomber+decoy",
    "an author of few": "/authors?name=Zoë",
    "an author of a third": "/authors?name=Anonymous",
    "that author's residents": "/authors?name=Anonymous&residents=true",
    "an absent author": "/authors?name=Nobody",
    "an account of few": "/players/Rare",
    "an account of a third": "/players/Busy",
    "that account's residents": "/players/Busy?residents=true",
}


def catch_up(database: Database) -> None:
    """Do what a running server's chores do within seconds."""
    for chore in (index_words, count_records, find_styles):
        while chore(database, utc_now()):
            pass


def store_many(database: Database, count: int) -> None:
    """Store warriors and a history for them, without fighting. The rare ones are the oldest."""
    with database.write() as session:
        hills = [create_hill(session, f"hill-{number}", Terms.named("nano")) for number in range(HILLS)]
        rare, busy = (
            Account(name=name, folded_name=name.lower(), password_hash="", login_id=name)
            for name in ("Rare", "Busy")
        )
        session.add_all([rare, busy])
        session.flush()
        ids, rng = range(1, count + 1), random.Random(1)
        rows = {each: _warrior(each, hills[each % HILLS].id, rare.id, busy.id) for each in ids}
        strength = {each: rng.random() + each / count for each in ids}  # later ones tend to be stronger
        for hill in hills:
            order: list[int] = []
            for number, each in enumerate((each for each in ids if rows[each]["hill_id"] == hill.id), 1):
                order = sorted([*order, each], key=strength.__getitem__, reverse=True)[:PLACES]
                if each in order:
                    table = [TableRow(resident, 0, 0, 0, 0, 0) for resident in order]
                    snapshots.record(session, hill, number, table, dict.fromkeys(order, 1), utc_now())
            for each in order:
                rows[each]["state"] = State.RESIDENT
        programs = [{"id": each, "core_size": 80, "start": 0, "code": b""} for each in ids]
        session.connection().execute(insert(Program), programs)
        session.connection().execute(insert(Warrior), list(rows.values()))
    catch_up(database)


def _warrior(number: int, hill_id: int, rare_account: int, busy_account: int) -> dict[str, object]:
    if is_rare := number <= 2 * RARE_WARRIORS:
        author, account_id = "Zoë", rare_account if number % 2 else None
    else:
        author, account_id = [("Anonymous", None), ("Busy", busy_account), (f"Player {number // 30}", None)][
            number % 3
        ]
    return dict.fromkeys(("digest", "submitter", "verbosity", "url", "date", "source"), "") | {
        "id": number,
        "hill_id": hill_id,
        "name": f"Bomber {number}",
        "author": author,
        "account_id": account_id,
        "strategy": f"Bombs the core, then clears it. {'Decoy.' * (number % 2)} {'Zugzwang.' * is_rare}",
        "origin": Origin.PERSON,
        "state": State.PUSHED_OFF,
        "length": 1,
        "is_open": False,
    }
