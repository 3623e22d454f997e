"""Every page of an infinite hill of 1,000 nano warriors, against the same page of a hill of 50."""

import statistics
import time

from flask.testing import FlaskClient

from benchmarks.archive import options_parser, warriors_of
from benchmarks.challenges import full_hill
from hill.rules.terms import Terms
from hill.web.app import create_app
from testbed.pages import KEY, bombers, page_urls, queries_for

SMALL = 50
REPEATS = 15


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
