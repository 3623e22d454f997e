"""A large class's final on `corehill serve` with SQLite: how long others wait, and what its files cost.

It fails if a submission to a hill waits too long, or if a download's memory is not flat. Linux only.
"""

import argparse
import itertools
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import numpy as np

from benchmarks.load import megabytes
from hill.accounts.accounts import issue_setup_token, register
from hill.classrooms import classrooms, deadlines, members
from hill.classrooms.code import assemble_entry
from hill.classrooms.entries import store_hand_in
from hill.classrooms.jobs import FINAL
from hill.classrooms.roles import editing, find_classroom
from hill.classrooms.scoring import is_final_over, scoring_of, tournament_of
from hill.classrooms.stored_results import JOB_MATCHES, TALLY, ids_of_stage
from hill.settings import Settings
from hill.storage.database import Database
from hill.storage.models import Classroom, ResultBlock
from hill.storage.models.base import utc_now
from hill.tournaments.files.roster import Student
from hill.tournaments.judging import planned
from hill.tournaments.model import MAX_ENTRANTS, RuleSet, Setup
from testbed.servers import Server, running_server

HILL, TEACHER, PASSWORD = "nano", "Teacher", "the benchmark's own password"
IDLE_SUBMISSIONS = 20
PAUSE_SECONDS = 0.25
MOST_TIMES_IDLE, ALWAYS_FINE_SECONDS = 10, 0.5
MOST_MEGABYTES = 100  # the bare tallies of 3,000 students take 108
FILES = ("grades.csv", "ranking.csv", "bundle.json", "matches.csv")


def warrior(number: int) -> str:
    """No two are twins, which would share their matches."""
    code = (
        f"spl #{number % 80}, <{number // 80 % 80}\nmov 2, <-{3 + number // 6400}\ndjn.f -1, {{{number % 61}"
    )
    return f";redcode\n;name Number {number}\n;assert 1\n{code}\n"


def open_class(database: Database, students: int, rounds: int) -> Classroom:
    with database.write() as session:
        operators_token = issue_setup_token(session)
    teacher, now = register(database, TEACHER, PASSWORD, "benchmark", operators_token), utc_now()
    setup = Setup((RuleSet.named(HILL, rounds),))
    plan = classrooms.Plan("Benchmark", "", setup, now + timedelta(days=1), "UTC", has_ladder=False)
    classroom = classrooms.create(database, teacher, plan, now)
    with editing(database, classroom.id, TEACHER, now) as edit:
        roster = [Student(str(number), f"Student {number}") for number in range(students)]
        for number, member in enumerate(members.enrol(edit, roster)):
            store_hand_in(edit, member, assemble_entry(setup, setup.rule_sets, warrior(number)))
    return classroom


def store_ties(database: Database, classroom: Classroom, left_to_fight: int) -> None:
    """Store the round robin's first matches as ties. Planning, judging and the files keep their full size."""
    with database.write() as session:
        [stage, *_] = planned(tournament_of(session, classroom, FINAL), {})
        key, tie = scoring_of(session, classroom, FINAL).results_key, np.array([0, stage.rounds, 0], TALLY)
        ids = ids_of_stage(stage)[: max(len(stage) - left_to_fight, 0)]
        for start in range(0, len(ids), JOB_MATCHES):
            some = ids[start : start + JOB_MATCHES]
            block = ResultBlock(results_key=key, stage_key=stage.key, seats=2, match_ids=some.tobytes())
            block.tallies = tie.tobytes() * 2 * len(some)
            session.add(block)
    print(f"Of the round robin's {len(stage):,} matches, {len(ids):,} were stored beforehand.", flush=True)


def waits(server: Server, numbers: Iterator[int], is_done: Callable[[int], bool]) -> list[float]:
    """Submit to the hill again and again, and time each until it is stored."""
    seconds: list[float] = []
    while not is_done(len(seconds)):
        start = time.perf_counter()
        server.send(HILL, warrior(next(numbers)))
        seconds.append(time.perf_counter() - start)
        time.sleep(PAUSE_SECONDS)
    return seconds


def others_wait_briefly(server: Server, database: Database, classroom: Classroom) -> bool:
    def has_ended(_: int) -> bool:
        with database.read() as session:
            final = scoring_of(session, classroom, FINAL)
            if final.error:
                sys.exit(f"The final failed: {final.error}")
            return is_final_over(find_classroom(session, classroom.key), final)

    numbers = itertools.count()
    server.result(server.send(HILL, warrior(next(numbers))))  # the simulator is loaded by then
    idle = waits(server, numbers, lambda count: count == IDLE_SUBMISSIONS)
    with editing(database, classroom.id, TEACHER, utc_now(), agreed=True) as edit:
        deadlines.end_now(edit)
    start = time.perf_counter()
    busy = waits(server, numbers, has_ended)
    print(f"The final took {time.perf_counter() - start:.0f} s.\n")
    print("| Submissions to a hill | Number | Median ms | Slowest ms |\n| --- | --- | --- | --- |")
    for label, seconds in (("Idle", idle), ("During the final", busy)):
        median, slowest = 1000 * statistics.median(seconds), 1000 * max(seconds)
        print(f"| {label} | {len(seconds)} | {median:.0f} | {slowest:.0f} |")
    allowed = max(MOST_TIMES_IDLE * statistics.median(idle), ALWAYS_FINE_SECONDS)
    print(
        f"\nThe slowest against the {1000 * allowed:.0f} ms allowed: {max(busy) / allowed:.2f}\n", flush=True
    )
    return max(busy) <= allowed


def memory_for(file: str, server: Server, classroom: Classroom) -> float:
    """Download a file, and return the megabytes by which the server grew."""

    def download() -> int:
        with server.http.stream("GET", f"/classes/{classroom.key}/files/{file}", timeout=None) as response:
            return sum(map(len, response.raise_for_status().iter_bytes()))

    token = re.findall(r'name="csrf-token" content="(.+?)"', server.http.get("/sign-in").text)[0]
    server.http.post("/sign-in", data={"csrf_token": token, "name": TEACHER, "password": PASSWORD})
    server.result(
        server.send(HILL, warrior(10**4 + FILES.index(file)))
    )  # loading the simulator must not count
    start = time.perf_counter()
    before = peak = megabytes(server.process.pid)
    with ThreadPoolExecutor(1) as pool:
        size = pool.submit(download)
        while not size.done():
            time.sleep(0.01)
            peak = max(peak, megabytes(server.process.pid))
    seconds = time.perf_counter() - start
    print(f"| {file} | {size.result() / 2**20:.1f} | {seconds:.1f} | {peak - before:.0f} |", flush=True)
    return peak - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=MAX_ENTRANTS)
    parser.add_argument("--rounds", type=int, default=1, help="fewer rounds mean more writes in a second")
    parser.add_argument(
        "--matches", type=int, default=400_000, help="fight so many, and store ties for the rest"
    )
    options = parser.parse_args()
    settings = {"classic_hills": HILL, "submissions_per_hour": 10**6, "database_url": "", "broker_url": ""}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with closing(Database.open(Settings(data=folder, database_url=None))) as database:
            classroom = open_class(database, options.students, options.rounds)
            store_ties(database, classroom, options.matches)
            with running_server(folder, **settings) as server:
                is_prompt = others_wait_briefly(server, database, classroom)
        print("| Download | MB | Seconds | Server's growth, MB |\n| --- | --- | --- | --- |")
        growths = []
        for file in FILES:  # each in a new process, because memory that was freed earlier would hide its own
            with running_server(folder, **settings) as server:
                growths.append(memory_for(file, server, classroom))
    print(
        f"\nThe largest growth against the {MOST_MEGABYTES} MB allowed: {max(growths) / MOST_MEGABYTES:.2f}"
    )
    sys.exit(not is_prompt or max(growths) > MOST_MEGABYTES)


if __name__ == "__main__":
    main()
