"""Time the whole `corehill tournament run` command: against exhaust-ma, and as a class grows."""

import os
import subprocess
import sys
import tempfile
import time
from itertools import combinations
from pathlib import Path

import click

import mars
from benchmarks.archive import DEFAULT_ARCHIVE, entrants
from benchmarks.exhaust import seconds_for

THREADS = 2


def run(warriors: list[mars.Warrior], rules_name: str, rounds: int) -> tuple[float, float]:
    """Seconds and peak megabytes, from starting Python to the finished report."""
    with tempfile.TemporaryDirectory() as folder:
        for number, warrior in enumerate(warriors):
            Path(folder, f"{number}.red").write_text(warrior.load_file())
        command = [sys.executable, "-m", "corehill", "tournament", "run", folder, "--rules", rules_name]
        command += ["--rounds", str(rounds), "--threads", str(THREADS), "--csv", f"{folder}/ranking.csv"]
        with Path(folder, "output.log").open("w+") as log:
            began = time.perf_counter()
            _, status, usage = os.wait4(subprocess.Popen(command, stdout=log, stderr=log).pid, 0)
            seconds = time.perf_counter() - began
            if status:
                raise SystemExit(Path(log.name).read_text())
    return seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--archive", type=Path, default=DEFAULT_ARCHIVE)
@click.option("--rules", "names", multiple=True, default=["94nop"], help="For the comparison.")
@click.option("--entrants", "size", default=120, help="The larger nano class has ten times as many.")
@click.option("--rounds", default=50, help="For the comparison.")
@click.option("--nano-rounds", default=142)
def main(archive: Path, names: tuple[str, ...], size: int, rounds: int, nano_rounds: int) -> None:
    mars.warm_up()
    print(f"{size} entrants, {rounds} rounds, {THREADS} threads against exhaust-ma's one. Goal: 0.33 or less")
    print(f"{'rules':8}{'seconds':>10}{'exhaust-ma':>12}{'ratio':>8}")
    for name in names:
        rules = mars.Rules.named(name)
        warriors = entrants(archive / name, rules, size)
        ours, _ = run(warriors, name, rounds)
        theirs = seconds_for(list(combinations(warriors, 2)), rules, rounds, rules.core_size // 2)
        print(f"{name:8}{ours:10.1f}{theirs:12.1f}{ours / theirs:8.2f}")

    print(f"\nnano, {nano_rounds} rounds. Goal: time for each pairing does not grow, and under 1,024 MB")
    print(f"{'entrants':8}{'pairings':>10}{'seconds':>10}{'each, relative':>16}{'MB':>7}")
    first = 0.0
    for count in (size, 5 * size, 10 * size):
        seconds, megabytes = run(
            entrants(archive / "nano", mars.Rules.named("nano"), count), "nano", nano_rounds
        )
        pairings = count * (count - 1) // 2
        first = first or seconds / pairings
        print(f"{count:8}{pairings:10}{seconds:10.1f}{seconds / pairings / first:16.2f}{megabytes:7.0f}")


if __name__ == "__main__":
    main()
