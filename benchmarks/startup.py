"""Whole processes against `python -c "import numba"`."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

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
    pair = sorted((options_parser(__doc__).parse_args().archive / "94nop").glob("*.red"))[:2]
    fight: list[str | Path] = [SCRIPTS / "mars", "-r", "1", *pair]
    peer = seconds([sys.executable, "-c", "import numba"])
    with tempfile.TemporaryDirectory() as empty:
        rows = {
            "A warm `mars -r 1`": seconds(fight),
            "`mars -A`": seconds([SCRIPTS / "mars", "-A", pair[0]]),
            "`corehill --help`": seconds([SCRIPTS / "corehill", "--help"]),
            "The first `mars -r 1` on a machine": seconds(fight, repeats=1, MARS_CACHE_DIR=empty),
        }
    print("| Process | Seconds | Times `import numba` |\n| --- | --- | --- |")
    for label, taken in rows.items():
        print(f"| {label} | {taken:.2f} | {taken / peer:.2f} |")


if __name__ == "__main__":
    main()
