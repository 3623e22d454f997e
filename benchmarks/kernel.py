"""The simulator against exhaust-ma on one core, and against itself on two threads."""

import random
import statistics
import time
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
    """One mars.fight() for each match, whose Python then counts against us."""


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
        rows = fight_pairs(roster, np.arange(len(roster)).reshape(-1, 2), *setting)[:, :3]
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


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--seed", type=int, default=2027, help="draws the pairings and placements")
    options = parser.parse_args()
    rng = random.Random(options.seed)
    mars.warm_up()
    print("| Work | Matches with equal scores | Rounds | Times exhaust-ma | Two threads against one |")
    print("| --- | --- | --- | --- | --- |")
    ratios = [measure(work, options.archive, rng) for work in HEADLINE]
    print(f"| Geometric mean of these | | | {statistics.geometric_mean(ratios):.2f} | |")
    for work in OTHERS:
        measure(work, options.archive, rng)


if __name__ == "__main__":
    main()
