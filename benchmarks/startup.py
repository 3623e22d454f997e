"""Whole processes against `python -c pass` and `python -c "import numba"`."""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import corehill
import mars
from benchmarks.archive import options_parser

SCRIPTS = Path(sys.executable).parent
REPEATS = 15  # the best time counts
PYTHON, PEER = "`python -c pass`", "`import numba`"

Command = list[str | Path]


def seconds(command: Command, **environment: str) -> float:
    began = time.perf_counter()
    subprocess.run(command, capture_output=True, check=True, env=os.environ | environment)
    return time.perf_counter() - began


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--warm", action="store_true", help="leave out the first run, which compiles")
    options = parser.parse_args()
    pair, nano_pair = (sorted((options.archive / hill).glob("*.red"))[:2] for hill in ("94nop", "nano"))
    nano = ["-bP", *mars.Rules.named("nano").pmars_options(), *nano_pair]
    fight: Command = [SCRIPTS / "mars", "-r", "1", *pair]
    commands: dict[str, Command] = {
        PYTHON: [sys.executable, "-c", "pass"],
        PEER: [sys.executable, "-c", "import numba"],
        "One nano match by `mars`": [SCRIPTS / "mars", *nano],
        "A warm `mars -r 1`": fight,
        "`mars -A`": [SCRIPTS / "mars", "-A", pair[0]],
        "`corehill --help`": [SCRIPTS / "corehill", "--help"],
    }
    mars.warm_up()
    for package in (mars, corehill):  # as installing does. PYTHONDONTWRITEBYTECODE leaves a checkout without
        compileall.compile_dir(package.__path__[0], quiet=1)
    # In turns, so that a busy moment costs all alike.
    passes = [{label: seconds(command) for label, command in commands.items()} for _ in range(REPEATS)]
    rows = {label: min(each[label] for each in passes) for label in commands}
    if not options.warm:
        with tempfile.TemporaryDirectory() as empty:
            rows["The first `mars -r 1` on a machine"] = seconds(fight, MARS_CACHE_DIR=empty)
    python, peer = rows[PYTHON], rows[PEER]
    print("| Process | Seconds | Times `pass` | Times `import numba` |\n| --- | --- | --- | --- |")
    for label, taken in rows.items():
        print(f"| {label} | {taken:.3f} | {taken / python:.1f} | {taken / peer:.2f} |")


if __name__ == "__main__":
    main()
