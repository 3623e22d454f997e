"""Assemble the whole archive in one process, against one `pmars -r 0` for each file. Start at main()."""

import argparse
import resource
import shutil
import subprocess
import time
from pathlib import Path

import mars
from benchmarks.archive import DEFAULT_ARCHIVE
from mars.assembler.arithmetic import plain_value
from mars.rules import NAMED_RULES


def processor_seconds() -> float:
    """Of this process and its children, so that a busy machine does not count. Starting pMARS does."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def time_ours(files: list[Path], rules: mars.Rules) -> tuple[float, list[str]]:
    plain_value.cache_clear()  # no hill gains from the one before it
    started = processor_seconds()
    warriors = [mars.assemble(file.read_bytes(), rules) for file in files]
    return processor_seconds() - started, [warrior.load_file() for warrior in warriors]


def run_pmars(command: list[str], files: list[Path]) -> tuple[float, list[str]]:
    started = processor_seconds()
    runs = [subprocess.run([*command, file], capture_output=True, check=False) for file in files]
    return processor_seconds() - started, [run.stdout.decode("latin-1") for run in runs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--archive", type=Path, default=DEFAULT_ARCHIVE)
    parser.add_argument("--pmars", default="pmars", help="pMARS 0.9.5, built without a display")
    parser.add_argument("--files", type=int, help="at most this many from each hill")
    arguments = parser.parse_args()
    pmars = shutil.which(arguments.pmars) or parser.error(f"{arguments.pmars} was not found. Give --pmars")

    rows = []
    for folder in sorted(arguments.archive.glob("*/")):
        rules = NAMED_RULES.get(folder.name.removesuffix("-top"))
        files = sorted(folder.glob("*.red"))[: arguments.files]
        if rules and files:
            command = [pmars, *(option for option in rules.pmars_options() if option != "-8")]
            our_seconds, our_files = time_ours(files, rules)
            their_seconds, _ = run_pmars([*command, "-b", "-r", "0"], files)
            _, their_files = run_pmars([*command, "-A"], files)
            equal = sum(ours == theirs for ours, theirs in zip(our_files, their_files, strict=True))
            rows.append((folder.name, len(files), equal, our_seconds, their_seconds))
    if not rows:
        parser.error(f"{arguments.archive} has no folders that are named after rules")
    total = ("all", *(sum(column) for column in list(zip(*rows, strict=True))[1:]))

    print(f"{'hill':10}{'files':>7}{'equal':>7}{'ours, s':>9}{'pMARS, s':>10}{'speed':>7}")
    for name, count, equal, ours, theirs in [*rows, total]:
        print(f"{name:10}{count:7}{equal:7}{ours:9.3f}{theirs:10.3f}{theirs / ours:7.2f}")


if __name__ == "__main__":
    main()
