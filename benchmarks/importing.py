"""The whole `corehill hill import` command against its bare round robin, and how long other writers wait."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

import mars
from benchmarks.archive import entrants, options_parser
from hill.koth.hills import create_hill
from hill.rules.code import Code
from hill.rules.fighting import MatchRules, fight_matches
from hill.rules.terms import Terms
from hill.settings import load_settings
from hill.storage.database import Database

KEY = "bench"
TERMS = Terms.named("nano", size=None)
PROBE_SECONDS = 0.25


class Timing(NamedTuple):
    seconds: float
    processor_seconds: float


def bare_round_robin(warriors: list[mars.Warrior]) -> Timing:
    """Every pair in one call to the simulator, on all cores."""
    seats, codes = np.transpose(np.tril_indices(len(warriors), -1)), list(map(Code.of, warriors))
    under = MatchRules(TERMS.rules, TERMS.rounds, TERMS.permute)
    began, processor = time.perf_counter(), time.process_time()
    fight_matches(under, codes, seats, np.full(len(seats), TERMS.rules.min_distance), None, lambda _: None)
    return Timing(time.perf_counter() - began, time.process_time() - processor)


def import_beside_a_writer(database: Database, folder: Path) -> tuple[Timing, float]:
    """The command's times, and the longest that this process had to wait for the write lock."""
    command = [
        sys.executable,
        "-m",
        "corehill",
        "hill",
        "import",
        KEY,
        folder,
        "--data",
        database.settings.data,
    ]
    began, before, longest = time.perf_counter(), os.times(), 0.0
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as run:
        while run.poll() is None:
            asked = time.perf_counter()
            with database.write(redoable=True) as session:
                session.connection()
                longest = max(longest, time.perf_counter() - asked)
            time.sleep(PROBE_SECONDS)
    if run.returncode:
        raise SystemExit("The import failed.")
    after = os.times()
    processor = after.children_user + after.children_system - before.children_user - before.children_system
    return Timing(time.perf_counter() - began, processor), longest


def measure(warriors: list[mars.Warrior]) -> None:
    """Print one row."""
    size, bare = len(warriors), bare_round_robin(warriors)
    with (
        tempfile.TemporaryDirectory() as name,
        closing(Database.open(load_settings(data=Path(name)))) as database,
    ):
        folder = Path(name, "warriors")
        folder.mkdir()
        for number, warrior in enumerate(warriors):
            (folder / f"{number}.red").write_text(f";show source\n{warrior.load_file()}", encoding="utf-8")
        with database.write() as session:
            create_hill(session, KEY, TERMS)
        ours, longest = import_beside_a_writer(database, folder)
        ratios = " | ".join(f"{own / peer:.2f}" for own, peer in zip(ours, bare, strict=True))
        print(f"| {size:,} | {ratios} | {longest:.2f} s |", flush=True)


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[250, 1000], help="of the hill")
    options = parser.parse_args()
    mars.warm_up()
    print("Goal: 1.5 or less for 1,000 warriors\n")
    print(
        "| Warriors | Time ÷ bare | Processor time ÷ bare | Longest wait for the lock |\n"
        + "| --- " * 4
        + "|"
    )
    for size in options.sizes:
        measure(entrants(Path(options.archive, "nano"), TERMS.rules, size))


if __name__ == "__main__":
    main()
