"""How a step of an infinite nano hill, and `verify`, grow with the hill. All times are processor time.

The hill grows one challenge at a time, with made-up results. At each size, a copy of it takes real steps.
"""

import gc
import shutil
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

import numpy as np
from sqlalchemy import delete, select, update

import mars
from benchmarks.archive import entrants, options_parser
from hill.koth.admin import change_terms, remove_warrior
from hill.koth.hills import create_hill, find_hill
from hill.koth.imports import Past, close_import, store_arrival
from hill.koth.submit import Channel, Submission, prepare, submit
from hill.koth.verify import verify_hill
from hill.rules.terms import Terms
from hill.settings import Settings
from hill.storage.database import Database
from hill.storage.models import Batch, Job, Match, Resident
from worker.loop import Worker
from worker.settling import settle_complete_jobs

KEY = "bench"
TERMS = Terms.named("nano", size=None)
REPEATS = 3  # the best time counts
MAX_VERIFIED = 1750  # beyond this the hill grows by an import, which is quicker
STORE = "INSERT INTO match (job_id, first_id, second_id, position, wins, ties, losses) VALUES (?,?,?,?,?,?,?)"


def open_database(folder: Path) -> closing[Database]:
    return closing(Database.open(Settings(data=folder, database_url=None, broker_url=None)))


def submission_of(warrior: mars.Warrior) -> Submission:
    """It is free of quotas."""
    return Submission(warrior.load_file(), KEY, publish=True, channel=Channel.IMPORT)


def grow(database: Database, warriors: Iterable[mars.Warrior], by_import: bool) -> None:
    """Add warriors without fighting their matches."""
    rng = np.random.default_rng(1)
    [slow_index] = (index for index in Match.__table__.indexes if index.name == "ix_match_second_id")
    with database.write() as session:
        hill_id = find_hill(session, KEY).id
        slow_index.drop(session.connection())  # it is quicker to make again than to keep up
    for warrior in warriors:
        if by_import:
            prepared = prepare(database, submission_of(warrior))
            with database.write(redoable=True) as session:
                job_id = store_arrival(session, prepared, Past()).job_id
        else:
            job_id = submit(database, submission_of(warrior)).challenge.job_id
        make_up_results(database, job_id, rng)
    with database.write() as session:
        close_import(session, hill_id)
        slow_index.create(session.connection())
    settle_complete_jobs(database)


def make_up_results(database: Database, job_id: int | None, rng: np.random.Generator) -> None:
    with database.write(redoable=True) as session:
        batches = session.scalars(delete(Batch).where(Batch.job_id == job_id).returning(Batch.pairings))
        pairings = [pairing for batch in batches for pairing in batch]
        tallies = rng.multinomial(TERMS.rounds, rng.dirichlet([4, 1, 4]), len(pairings)).tolist()
        rows = [(job_id, *pair, at, *tally) for (pair, at), tally in zip(pairings, tallies, strict=True)]
        if rows:
            session.connection().exec_driver_sql(STORE, rows)
        session.execute(update(Job).where(Job.id == job_id).values(matches_left=0))
    settle_complete_jobs(database)


def seconds_for(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def cost_of(step: Callable[[], object]) -> str:
    """Its milliseconds, and the most memory that Python and numpy take for it."""
    seconds = min(seconds_for(step) for _ in range(REPEATS))
    tracemalloc.start()
    step()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return f"{1000 * seconds:.0f} ms, {peak / 2**20:.1f} MB"


def verify(database: Database) -> None:
    with database.read() as session:
        if problems := list(verify_hill(session, find_hill(session, KEY))):
            raise SystemExit(problems[0])


def measure(database: Database, size: int, challengers: Iterator[mars.Warrior]) -> list[str]:
    worker = Worker(database)
    with database.read() as session:
        assert find_hill(session, KEY).population == size

    def challenge() -> None:
        submit(database, submission_of(next(challengers)))
        worker.drain()

    def remove_oldest() -> None:
        with database.write() as session:
            remove_warrior(session, min(session.scalars(select(Resident.warrior_id))), True)
        settle_complete_jobs(database)

    verifying = ""
    if size <= MAX_VERIFIED:
        seconds = seconds_for(lambda: verify(database))
        verifying = f"{seconds:.1f} s, {1e6 * seconds / (size * (size - 1) / 2):.1f} µs a match"
    plain = [cost_of(challenge), cost_of(remove_oldest)]
    with database.write() as session:
        change_terms(session, find_hill(session, KEY).id, TERMS.changed(ranking="koenigstuhl"), True)
    settle_complete_jobs(database)
    return [*plain, cost_of(challenge), verifying]


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[250, 1000, 1750, 3000], help="rising")
    options = parser.parse_args()
    mars.warm_up()
    gc.freeze()  # as the commands do
    spare = 2 * (REPEATS + 1)
    warriors = entrants(options.archive / "nano", TERMS.rules, options.sizes[-1] + spare)
    challengers, arrivals = warriors[:spare], iter(warriors[spare:])
    print("| Warriors | A challenge | A removal | A Koenigstuhl-style challenge | `verify` |")
    print("| --- " * 5 + "|")
    with tempfile.TemporaryDirectory() as name:
        growing, copy = Path(name, "growing"), Path(name, "copy")
        with open_database(growing) as database, database.write() as session:
            create_hill(session, KEY, TERMS)
        for size, last_size in zip(options.sizes, [0, *options.sizes], strict=False):
            with open_database(growing) as database:
                grow(database, islice(arrivals, size - last_size), by_import=size > MAX_VERIFIED)
            with open_database(shutil.copytree(growing, copy)) as database:
                print(f"| {size:,} | {' | '.join(measure(database, size, iter(challengers)))} |", flush=True)
            shutil.rmtree(copy)


if __name__ == "__main__":
    main()
