"""How a run of the default method scales with the cores, and how much of it one core must do alone."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from unittest.mock import patch

from rich.console import Console
from rich.table import Table

import mars
from benchmarks.archive import options_parser
from benchmarks.strength import SCENARIOS, Archive
from evolver.search.run import Run
from evolver.search.state import RunState
from mars.engine import jobs
from mars.engine.layout import Job

GENERATIONS = {"nano-top": (20, 20), "tiny-random": (10, 10), "94nop": (1, 1)}  # to warm up, and to time
MANY_CORES = 16


@contextmanager
def timing_kernel(fewest_warriors: int = 1) -> Iterator[list[float]]:
    """Collects the processor time of each kernel call. Waiting for the GIL after a call is left out."""
    play, seconds = jobs.kernel(), []

    def timed(*arguments: int) -> int:
        began = time.thread_time()
        more = play(*arguments)
        if Job.from_address(arguments[0]).warriors >= fewest_warriors:
            seconds.append(time.thread_time() - began)
        return more

    with patch.object(jobs, "kernel", lambda: timed):
        yield seconds


def continued(start: RunState, generations: int, threads: int) -> tuple[RunState, float, float]:
    """The state after more generations, their seconds, and this process's time outside shared fights."""
    run = Run(deepcopy(start), threads)
    run.until(generation=start.generation + 1)  # starts the workers
    with timing_kernel(fewest_warriors=2) as shared:  # a family is found alone, on one thread
        began, spent_before = time.perf_counter(), time.process_time()
        run.until(generation=start.generation + 1 + generations)
        return run.state, time.perf_counter() - began, time.process_time() - spent_before - sum(shared)


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--row", action="append", choices=list(GENERATIONS), help="default: all")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    mars.warm_up()
    table = Table(
        "Row", "Seconds on one core", "Two against one", "Serial share", f"{MANY_CORES} by Amdahl's law"
    )
    for name in options.row or GENERATIONS:
        row, (before, timed) = SCENARIOS[name], GENERATIONS[name]
        run = Archive(options.archive, row.key).new_run(row, options.seed, "islands", 2)
        run.until(generation=before)
        alone, one_core_seconds, _ = continued(run.state, timed, 1)
        shared, two_core_seconds, serial_seconds = continued(run.state, timed, 2)
        if alone.method != shared.method:
            raise SystemExit(f"{name} bred other warriors on two cores than on one")
        share = serial_seconds / one_core_seconds
        speed_up = 1 / (share + (1 - share) / MANY_CORES)
        table.add_row(
            name,
            f"{one_core_seconds:.1f}",
            f"{one_core_seconds / two_core_seconds:.2f}",
            f"{share:.1%}",
            f"{speed_up:.1f}",
        )
    Console(width=130).print(table)


if __name__ == "__main__":
    main()
