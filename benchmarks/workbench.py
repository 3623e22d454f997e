"""What benchmarks and explanations cost beside their bare matches, and how often styles are right."""

import contextlib
import io
import random
import re
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import mars
from benchmarks.archive import measuring_half, options_parser
from corehill.commands import bench
from hill.rules.chosen_rules import ChosenRules
from mars.batch import Roster, fight_pairs

REPEATS = 3  # each side's best time counts
LEAST_SECONDS = 2  # quick work is repeated for longer, or chance would decide its ratio
OPPONENTS = 100
EXPLAINED_MATCHES = 20
BENCHMARKS = [("94nop", 200), ("tiny", None), ("nano", None)]  # the last two play every placement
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

    work_times: list[float] = []
    bare_times: list[float] = []
    while len(work_times) < REPEATS or sum(work_times) < LEAST_SECONDS:
        work_times.append(seconds(work))
        bare_times.append(seconds(bare))
    return float(min(work_times) / min(bare_times))


def time_benchmarks(archive: Path, rng: random.Random) -> None:
    print("| `corehill bench` on 100 opponents | Rounds | Times its bare matches | Leaving out assembly |")
    print("| --- | --- | --- | --- |")
    for hill, rounds in BENCHMARKS:
        chosen = ChosenRules.named(hill).adjusted(rounds)
        warriors = rng.choices(measuring_half(archive, hill), k=1 + OPPONENTS)
        with tempfile.TemporaryDirectory() as folder:
            whole, played = bench_ratios(warriors, chosen, Path(folder))
        print(f"| {hill} | {chosen.rounds} | {whole:.2f} | {played:.2f} |")


def bench_ratios(warriors: list[mars.Warrior], chosen: ChosenRules, folder: Path) -> tuple[float, float]:
    """The whole command against reading and fighting, and its part after reading against fighting alone."""
    files = [folder / f"{number:03}.red" for number in range(len(warriors))]
    for file, warrior in zip(files, warriors, strict=True):
        file.write_text(warrior.load_file(), encoding="utf-8")
    opponents = [bench.Opponent(file.name, None, each) for file, each in zip(files, warriors, strict=True)][
        1:
    ]
    positions = [row.positions[0] for row in bench.play(warriors[0], opponents, chosen).result.opponents]
    pairs = [(0, index) for index in range(1, len(warriors))]

    def fight(fighters: list[mars.Warrior]) -> None:
        fight_pairs(Roster.of(fighters, chosen.rules), pairs, chosen.rounds, positions, chosen.permute)

    def read_and_fight() -> None:
        fight([entry.warrior for entry in mars.read_folder(folder, chosen.rules) if entry.warrior])

    def run_command() -> None:
        rounds = "all" if chosen.permute else str(chosen.rounds)
        with contextlib.redirect_stdout(io.StringIO()):
            arguments = [str(files[0]), str(folder), "--rules", chosen.name, "--rounds", rounds]
            bench.command.main(arguments, standalone_mode=False)

    return (
        cpu_ratio(run_command, read_and_fight),
        cpu_ratio(lambda: bench.play(warriors[0], opponents, chosen).as_table(), partial(fight, warriors)),
    )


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
