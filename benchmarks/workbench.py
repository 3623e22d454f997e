"""What benchmarks and explanations cost beside their bare matches, and how often styles are right."""

import random
import re
import statistics
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import mars
from benchmarks.archive import measuring_half, options_parser
from mars.batch import Roster, fight_pairs

REPEATS = 3  # each side's best time counts
OPPONENTS = 100
EXPLAINED_MATCHES = 20
BENCHMARKS = [("94nop", 200, False), ("tiny", 1522, True), ("nano", 142, True)]
# Model-labelled: the words of a ;strategy line that claim each style.
STYLE_WORDS = {
    "paper": r"paper|silk|replicat",
    "stone": r"stone|bomber|dwarf",
    "scanner": r"(?<!quick)(?<!quick[ -])(?<!q)(?<!q[ -])scanner|one-?\s?shot",
    "imp": r"\bimps?\b|spiral",
    "clear": r"clear",
}


def cpu_ratio(work: Callable[[], object], bare: Callable[[], object]) -> float:
    def seconds(run: Callable[[], object]) -> float:
        began = time.process_time()
        run()
        return time.process_time() - began

    work_times, bare_times = zip(*((seconds(work), seconds(bare)) for _ in range(REPEATS)), strict=True)
    return min(work_times) / min(bare_times)


def time_benchmarks(archive: Path, rng: random.Random) -> None:
    print("| `benchmark` on 100 opponents | Rounds | Times its bare matches | Without styles |")
    print("| --- | --- | --- | --- |")
    for hill, rounds, permute in BENCHMARKS:
        rules = mars.Rules.named(hill)
        warrior, *opponents = warriors = rng.choices(measuring_half(archive, hill), k=1 + OPPONENTS)
        work = partial(mars.benchmark, warrior, opponents, rules, rounds, 4000, permute)
        positions = [row.positions[0] for row in work().opponents]
        pairs = [(0, index) for index in range(1, len(warriors))]
        bare = partial(fight_pairs, Roster.of(warriors, rules), pairs, rounds, positions, permute)
        ratios = cpu_ratio(work, bare), cpu_ratio(partial(work, styles=False), bare)
        print(f"| {hill} | {rounds} | {ratios[0]:.2f} | {ratios[1]:.2f} |")


def time_explanations(archive: Path, rng: random.Random) -> None:
    rules, warriors = mars.Rules.named("94nop"), measuring_half(archive, "94nop")
    ratios, examined = [], []
    for _ in range(EXPLAINED_MATCHES):
        match = rng.sample(warriors, 2), rules, 1000, rng.randrange(1000, 10**6)
        ratios.append(cpu_ratio(partial(mars.explain, *match), partial(mars.fight, *match)))
        examined.append(len(mars.explain(*match).losses))
    print("\n| `explain` | Times the match, median | Worst | Lost rounds examined, median |")
    print("| --- | --- | --- | --- |")
    figures = f"{statistics.median(ratios):.2f} | {max(ratios):.2f} | {statistics.median(examined):.0f}"
    print(f"| {EXPLAINED_MATCHES} matches of 1,000 rounds on 94nop | {figures} |")


def claimed_styles(warrior: mars.Warrior) -> list[str]:
    return [
        style for style, words in STYLE_WORDS.items() if re.search(words, warrior.strategy, re.IGNORECASE)
    ]


def judge_styles(archive: Path) -> None:
    print("\n| Hill | Claim a style | Given one that they claim | Claim only one | Given that one |")
    print("| --- | --- | --- | --- | --- |")
    total: Counter[str] = Counter()
    for hill in ("94nop", "94", "88", "94x", "lp", "tiny", "nano"):
        counts: Counter[str] = Counter()
        for warrior in measuring_half(archive, hill):
            if claimed := claimed_styles(warrior):
                agrees, single = mars.style_of(warrior, mars.Rules.named(hill)) in claimed, len(claimed) == 1
                counts.update(claims=1, agree=int(agrees), single=int(single), both=int(agrees and single))
        total += counts
        print_counts(hill, counts)
    print_counts("All", total)


def print_counts(label: str, counts: Counter[str]) -> None:
    print(f"| {label} | {counts['claims']} | {counts['agree']} | {counts['single']} | {counts['both']} |")


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--seed", type=int, default=2027, help="draws the warriors and placements")
    options = parser.parse_args()
    rng = random.Random(options.seed)
    mars.warm_up()
    time_benchmarks(options.archive, rng)
    time_explanations(options.archive, rng)
    judge_styles(options.archive)


if __name__ == "__main__":
    main()
