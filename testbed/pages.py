"""The pages of a hill, and the number of queries that each one makes."""

from collections.abc import Iterator
from contextlib import contextmanager
from random import Random

from flask.testing import FlaskClient
from sqlalchemy import Engine, event, func, select

from hill.storage.database import Database
from hill.storage.models import Challenge, Match, Warrior

KEY = "pages"


def bombers(count: int) -> list[str]:
    """Nano warriors to fill a large hill with. No two are twins."""
    rng = Random(1)
    return [
        f";name Bomber {number}\nspl #{number % 80}, <{number // 80}\n"
        f"mov 2, <{rng.randrange(-30, -2)}\ndjn.f -1, {{{rng.randrange(8, 70)}\n"
        for number in range(count)
    ]


def page_urls(database: Database) -> dict[str, str]:
    """Each page at its costliest: the longest life, the largest challenge, the last rows."""
    with database.read() as session:
        oldest, newest = session.execute(select(func.min(Warrior.id), func.max(Warrior.id))).one()
        latest = session.scalars(select(Challenge).order_by(Challenge.number.desc()).limit(1)).one()
        match_id = session.scalar(select(func.max(Match.id)))
    hill = f"/hills/{KEY}"
    return {
        "Home": "/",
        "Standings": hill,
        "Standings, last page": f"{hill}?page=1000",
        "Past standings": f"{hill}?after={(latest.number or 1) - 1}",
        "Matrix": f"{hill}/matrix",
        "Matrix, far corner": f"{hill}/matrix?page=1000",
        "History": f"{hill}/history",
        "Hall of fame": f"{hill}/hall-of-fame",
        "Feed": f"{hill}/feed.atom",
        "Submit": f"{hill}/submit",
        "Result": f"/challenges/{latest.public_id}",
        "Oldest warrior": f"/warriors/{oldest}",
        "Newest warrior": f"/warriors/{newest}",
        "Match": f"/matches/{match_id}",
        "Playground": f"/playground?first={oldest}&second={newest}",
    }


@contextmanager
def counting_queries() -> Iterator[list[None]]:
    """Gives a list that grows by one for each statement."""
    counted: list[None] = []

    def count(*_: object) -> None:
        counted.append(None)

    event.listen(Engine, "before_cursor_execute", count)
    try:
        yield counted
    finally:
        event.remove(Engine, "before_cursor_execute", count)


def queries_for(client: FlaskClient, url: str) -> int:
    with counting_queries() as counted:
        status = client.get(url).status_code
    if status != 200:
        raise RuntimeError(f"{url} answered {status}")
    return len(counted)
