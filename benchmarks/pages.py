"""Every page of an infinite hill of 1,000 nano warriors, against the same page of a hill of 50."""

import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from random import Random

from flask.testing import FlaskClient
from sqlalchemy import Engine, event, func, select

from benchmarks.archive import options_parser, warriors_of
from benchmarks.challenges import full_hill
from hill.database import Database
from hill.models import Challenge, Match, Warrior
from hill.terms import Terms
from hill.web.app import create_app

KEY = "pages"
SMALL = 50
REPEATS = 15


def bombers(count: int) -> list[str]:
    """To follow the archive's nano warriors, which are too few. No two are twins."""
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


def seconds_for(client: FlaskClient, url: str) -> float:
    began = time.perf_counter()
    client.get(url)
    return time.perf_counter() - began


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--size", type=int, default=1000, help="of the large hill")
    parser.add_argument("--rounds", type=int, help="fewer fill the hills sooner, and give the same pages")
    options = parser.parse_args()
    terms = Terms.named("nano", size=None, **({"rounds": options.rounds} if options.rounds else {}))
    real = {warrior.digest: warrior.load_file() for warrior in warriors_of(options.archive, "nano")}
    sources = [f";show source\n{source}" for source in [*real.values(), *bombers(options.size)]]
    with (
        full_hill(KEY, terms, sources[:SMALL]) as small,
        full_hill(KEY, terms, sources[: options.size]) as large,
    ):
        sites = [(create_app(database).test_client(), page_urls(database)) for database in (small, large)]
        print(f"| Page | Time, {options.size} ÷ {SMALL} | Queries, {SMALL} | Queries, {options.size} |")
        print("| --- | --- | --- | --- |")
        for page in sites[0][1]:
            few, many = (queries_for(client, urls[page]) for client, urls in sites)
            # In turns, so that a busy moment costs both hills alike.
            pairs = [[seconds_for(client, urls[page]) for client, urls in sites] for _ in range(REPEATS)]
            ratio = statistics.median(on_large / on_small for on_small, on_large in pairs)
            print(f"| {page} | {ratio:.2f} | {few} | {many} |")


if __name__ == "__main__":
    main()
