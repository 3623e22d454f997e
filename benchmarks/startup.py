"""Whole processes against `python -c pass` and `python -c "import numba"`."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import mars
from benchmarks.archive import options_parser

SCRIPTS = Path(sys.executable).parent
REPEATS = 7  # the best time counts


def seconds(command: list[str | Path], repeats: int = REPEATS, **environment: str) -> float:
    def once() -> float:
        began = time.perf_counter()
        subprocess.run(command, capture_output=True, check=True, env=os.environ | environment)
        return time.perf_counter() - began

    return min(once() for _ in range(repeats))


def main() -> None:
    archive = options_parser(__doc__).parse_args().archive
    pair, nano_pair = (sorted((archive / hill).glob("*.red"))[:2] for hill in ("94nop", "nano"))
    nano = ["-bP", *mars.Rules.named("nano").pmars_options(), *nano_pair]
    fight: list[str | Path] = [SCRIPTS / "mars", "-r", "1", *pair]
    python = seconds([sys.executable, "-c", "pass"])
    peer = seconds([sys.executable, "-c", "import numba"])
    with tempfile.TemporaryDirectory() as empty:
        rows = {
            "One nano match by `mars`": seconds([SCRIPTS / "mars", *nano]),
            "A warm `mars -r 1`": seconds(fight),
            "`mars -A`": seconds([SCRIPTS / "mars", "-A", pair[0]]),
            "`corehill --help`": seconds([SCRIPTS / "corehill", "--help"]),
            "The first `mars -r 1` on a machine": seconds(fight, repeats=1, MARS_CACHE_DIR=empty),
        }
    print("| Process | Seconds | Times `pass` | Times `import numba` |\n| --- | --- | --- | --- |")
    for label, taken in rows.items():
        print(f"| {label} | {taken:.3f} | {taken / python:.1f} | {taken / peer:.2f} |")


if __name__ == "__main__":
    main()
