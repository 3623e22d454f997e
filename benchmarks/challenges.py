"""A challenge on a full hill, from POST to ranked, against the same matches with no server around them."""

import queue
import statistics
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

import waitress
from sqlalchemy import event, select
from sqlalchemy.orm import Session

import mars
from benchmarks.archive import options_parser, warriors_of
from corehill.finishing_challenges import finish_challenges
from hill.koth import judge
from hill.koth.hills import create_hill
from hill.koth.submit import Channel, Submission, submit
from hill.queue.jobs import Pairing, create_job
from hill.rules.terms import Terms
from hill.settings import Settings
from hill.storage.database import Database
from hill.storage.models import Challenge, Job, Match, Priority
from hill.storage.programs import load_programs
from hill.web.app import create_app
from mars.batch import Roster, fight_pairs
from worker import wiring
from worker.embedded import working
from worker.loop import Worker

IDLE_SECONDS = 0.1  # before everything timed, so that all of it starts with sleeping threads

Moments = queue.SimpleQueue[float]
"""Noted by the thread that they happen in. A waiting thread would first have to get the GIL."""

ranked, returned = Moments(), Moments()


def notice_ranking(session: Session, _challenge: Challenge) -> None:
    event.listen(session, "after_commit", lambda _: ranked.put(time.perf_counter()))


def notice_return(_session: Session, _job: Job) -> bool:
    returned.put(time.perf_counter())
    return True


def send_least_job(database: Database, rules: mars.Rules, program_id: int) -> None:
    """One round, whose way to a worker and back to its owner is a round trip through the queue."""
    pairing = Pairing([program_id] * 2, rules.min_distance)
    with database.write(redoable=True) as session:
        create_job(session, "benchmark", rules, 1, False, Priority.PERSON, "benchmark", [pairing])


class NoticingWorker(Worker):
    """Tells when a message has reached it through the broker."""

    reached = Moments()

    def drain(self) -> None:
        self.reached.put(time.perf_counter())
        super().drain()


def seconds_until(done: Moments, start: Callable[[], object]) -> float:
    time.sleep(IDLE_SECONDS)
    while not done.empty():
        done.get()
    began = time.perf_counter()
    start()
    return done.get(timeout=600) - began


def bare_seconds(database: Database, terms: Terms) -> float:
    """Fight the last challenge's matches again on all cores, and check that they end the same."""
    with database.read() as session:
        job_id = session.scalar(select(Challenge.job_id).order_by(Challenge.id.desc()).limit(1))
        matches = session.scalars(select(Match).where(Match.job_id == job_id)).all()
        programs = load_programs(session, {entrant for match in matches for entrant in match.entrants})
    roster = Roster.of([program.warrior() for program in programs.values()], terms.rules)
    pairs = [[list(programs).index(entrant) for entrant in match.entrants] for match in matches]
    positions = [match.position for match in matches]
    time.sleep(IDLE_SECONDS)
    began = time.perf_counter()
    results = fight_pairs(roster, pairs, terms.rounds, positions, terms.permute)
    seconds = time.perf_counter() - began
    assert results[:, :3].tolist() == [match.tallies[0] for match in matches]
    return seconds


@contextmanager
def full_hill(key: str, terms: Terms, sources: list[str]) -> Iterator[Database]:
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data=Path(folder), database_url=None, broker_url=None)
        with closing(Database.open(settings)) as database:
            with database.write() as session:
                create_hill(session, key, terms)
            receipts = [submit(database, Submission(each, key, channel=Channel.IMPORT)) for each in sources]
            finish_challenges(database, [receipt.challenge for receipt in receipts])
            yield database


@contextmanager
def serving(database: Database) -> Iterator[HTTPConnection]:
    server = waitress.create_server(create_app(database), host="127.0.0.1", port=0)
    threading.Thread(target=server.run, daemon=True).start()
    with closing(HTTPConnection("127.0.0.1", server.effective_port)) as connection:
        yield connection


def measure(key: str, archive: Path, challenges: int, size: int | None) -> None:
    terms = Terms.named(key, **({"size": size} if size else {}))
    distinct = {warrior.digest: warrior for warrior in warriors_of(archive, key)}
    sources = [warrior.load_file() for warrior in distinct.values()]
    whole, bare, hops, trips = [], [], [], []
    with full_hill(key, terms, sources[: terms.places]) as database:
        worker = NoticingWorker(database)
        with working(worker) as broker, serving(database) as connection:
            for source in sources[terms.places :][: challenges + 1]:
                post = partial(connection.request, "POST", f"/api/hills/{key}/challenges", source.encode())
                whole.append(seconds_until(ranked, post))
                with connection.getresponse() as answer:
                    assert answer.status == 202, answer.read()
                    answer.read()
                hops.append(seconds_until(worker.reached, partial(broker.wake, 1)))
                trips.append(seconds_until(returned, partial(send_least_job, database, terms.rules, 1)))
                bare.append(bare_seconds(database, terms))
    del whole[0], bare[0]  # it paid for starting the worker
    excused = 0, statistics.median(hops), statistics.median(trips)
    ratios = [f"{(statistics.fmean(whole) - each) / statistics.fmean(bare):.2f}" for each in excused]
    print(f"| {key} | {terms.places} | {len(whole)} | {' | '.join(ratios)} |")


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--size", type=int, help="a smaller hill, to see that this runs")
    options = parser.parse_args()
    mars.warm_up()
    judge.LISTENERS.add(notice_ranking)
    wiring.OWNERS["benchmark"] = notice_return
    print("| Hill | Opponents | Challenges | Times its bare matches | Less a message | Less a round trip |")
    print("| --- | --- | --- | --- | --- | --- |")
    for key, challenges in (("nano", 60), ("94nop", 5)):
        measure(key, options.archive, challenges, options.size)


if __name__ == "__main__":
    main()
