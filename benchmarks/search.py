"""Search and players' pages with 20,000 stored warriors, against the same pages with 200.

Both servers use SQLite, unless --databases names two empty PostgreSQL databases.
"""

import argparse
import statistics
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from flask.testing import FlaskClient

from benchmarks.pages import REPEATS, seconds_for
from hill.settings import Settings
from hill.storage.database import Database
from hill.web.app import create_app
from testbed.following import URLS, store_many

SMALL = 200
MOST_RATIO = 3


def time_ratio(clients: list[FlaskClient], url: str) -> float:
    """In turns, so that a busy moment costs both servers alike."""
    pairs = [[seconds_for(client, url) for client in clients] for _ in range(REPEATS)]
    return statistics.median(on_large / on_small for on_small, on_large in pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=20_000, help="the warriors of the large server")
    parser.add_argument("--databases", nargs=2, metavar="URL", default=(None, None))
    options = parser.parse_args()
    with ExitStack() as stack:
        clients = []
        for size, database_url in zip((SMALL, options.size), options.databases, strict=True):
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            database = Database.open(Settings(data=folder, database_url=database_url))
            store_many(stack.enter_context(closing(database)), size)
            if database_url:
                with database.engine.begin() as connection:
                    connection.exec_driver_sql("ANALYZE")  # as autovacuum does within a minute
            clients.append(create_app(database).test_client())
        ratios = {page: time_ratio(clients, url) for page, url in URLS.items()}
    print(f"| Page | Time, {options.size:,} ÷ {SMALL} |\n| --- | --- |")
    for page, ratio in ratios.items():
        print(f"| {page} | {ratio:.2f} |")
    sys.exit(f"A page took over {MOST_RATIO} times as long." if max(ratios.values()) > MOST_RATIO else None)


if __name__ == "__main__":
    main()
