"""The simulator against exhaust-ma on one core, against itself on two threads, and against pMARS.

Every round is played, so the simulator gains nothing from placements that repeat.
"""

import random
import shutil
import statistics
import subprocess
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import mars
from benchmarks import exhaust
from benchmarks.archive import measuring_half, options_parser
from mars.batch import Roster, fight_pairs

REPEATS = 3  # each side's best time counts


class Work(NamedTuple):
    label: str
    hill: str
    matches: int
    rounds: int
    permute: bool = False
    warriors: int = 2
    pspace: bool = False
    call_each: bool = False
    """One mars.fight() for each match, whose Python then counts against us. No placement may repeat."""


HEADLINE = [
    Work("94nop", "94nop", 200, 20),
    Work("tiny", "tiny", 400, 100),
    Work("nano, all placements", "nano", 3000, 142, permute=True),
]
OTHERS = [
    Work("tiny, all placements", "tiny", 150, 1522, permute=True),
    Work("nano, random placements", "nano", 500, 1000),
    Work("nano, a call for each match", "nano", 3000, 142, permute=True, call_each=True),
    Work("P-space warriors", "94", 100, 20, pspace=True),
    Work("88", "88", 100, 20),
    Work("lp", "lp", 100, 20),
    Work("94x", "94x", 200, 4),
    Work("Melee of 10", "94nop", 20, 50, warriors=10, call_each=True),
]
LIMIT = 2000
LIMITED = Work(f"94nop with -R {LIMIT} -W {LIMIT}", "94nop", 40, 100)


def draw_matches(work: Work, archive: Path, rng: random.Random) -> exhaust.Matches:
    warriors = [warrior for warrior in measuring_half(archive, work.hill) if warrior.pin is None]
    if work.pspace:
        warriors = [warrior for warrior in warriors if warrior.uses_pspace]
    return [rng.sample(warriors, work.warriors) for _ in range(work.matches)]


def fight_all(
    matches: exhaust.Matches, work: Work, position: int, threads: int
) -> tuple[float, NDArray[np.int64]]:
    """The seconds that the matches take, and each one's first row of tallies."""
    rules, setting = mars.Rules.named(work.hill), (work.rounds, position, work.permute, threads)
    if work.call_each:
        began = time.perf_counter()
        rows = np.array([mars.fight(match, rules, *setting).tallies[0] for match in matches])
    else:
        roster = Roster.of([warrior for match in matches for warrior in match], rules)
        began = time.perf_counter()
        rows = fight_pairs(roster, np.arange(len(roster)).reshape(-1, 2), *setting, play_repeats=True)[:, :3]
    return time.perf_counter() - began, rows


def measure(work: Work, archive: Path, rng: random.Random) -> float:
    """Print the work's row, and return our speed as a multiple of the peer's."""
    matches, position = draw_matches(work, archive, rng), rng.randrange(1000, 10**6)
    setting = (mars.Rules.named(work.hill), work.rounds, position, work.permute)
    # exhaust-ma is not pMARS in every corner. A match that ends otherwise is no fair comparison.
    agrees = exhaust.fight_all(matches, *setting)[1][:, 0] == fight_all(matches, work, position, 1)[1]
    kept = [match for match, agreed in zip(matches, agrees.all(axis=1), strict=True) if agreed]
    runs = [
        (
            exhaust.seconds_for(kept, *setting),
            *(fight_all(kept, work, position, threads)[0] for threads in (1, 2)),
        )
        for _ in range(REPEATS)
    ]
    peer, one, two = np.min(runs, axis=0)
    counted = f"{len(kept)} of {len(matches)}"
    print(f"| {work.label} | {counted} | {work.rounds} | {peer / one:.2f} | {one / two:.2f} |")
    return float(peer / one)


def measure_limits(pmars: str, archive: Path, rng: random.Random) -> None:
    """Print our speed under read and write limits, which exhaust-ma lacks, as a multiple of pMARS's."""
    rules = replace(mars.Rules.named(LIMITED.hill), read_limit=LIMIT, write_limit=LIMIT)
    peer = own = 0.0
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("a.red", "b.red")]
        for match in draw_matches(LIMITED, archive, rng):
            for file, warrior in zip(files, match, strict=True):
                file.write_text(warrior.load_file())
            position = rng.randrange(1000, 7000)
            options = rules.match_options(LIMITED.rounds, position, permute=False).split()
            began = time.perf_counter()
            printed = subprocess.run([pmars, "-bk", *options, *files], capture_output=True, check=True).stdout
            between = time.perf_counter()
            roster = Roster.of(match, rules)
            [row] = fight_pairs(roster, [(0, 1)], LIMITED.rounds, position, threads=1, play_repeats=True)
            peer, own = peer + between - began, own + time.perf_counter() - between
            if row[:2].tolist() != [int(count) for count in printed.split()[:2]]:
                raise SystemExit(f"pMARS scores {match[0].name} against {match[1].name} otherwise")
    print(f"\n{LIMITED.label}, {LIMITED.matches} matches on one core: {peer / own:.2f} times pMARS")


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--seed", type=int, default=2027, help="draws the pairings and placements")
    parser.add_argument("--pmars", default=shutil.which("pmars"), help="a pMARS built with -DRWLIMIT")
    options = parser.parse_args()
    rng = random.Random(options.seed)
    mars.warm_up()
    print("| Work | Matches with equal scores | Rounds | Times exhaust-ma | Two threads against one |")
    print("| --- | --- | --- | --- | --- |")
    ratios = [measure(work, options.archive, rng) for work in HEADLINE]
    print(f"| Geometric mean of these | | | {statistics.geometric_mean(ratios):.2f} | |")
    for work in OTHERS:
        measure(work, options.archive, rng)
    if options.pmars:
        measure_limits(options.pmars, options.archive, rng)
    else:
        print("\nRead and write limits were not measured. Give --pmars.")


if __name__ == "__main__":
    main()
