"""How a run of the default method scales with the cores, and how much of it one core must do alone."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from rich.console import Console
from rich.table import Table

import mars
from benchmarks.archive import options_parser
from benchmarks.strength import SCENARIOS, Archive
from evolver.search.run import Run
from evolver.search.state import RunState
from mars.engine import jobs
from mars.engine.layout import Job

GENERATIONS = {"nano-top": (20, 12), "tiny-random": (10, 10), "94nop": (1, 2)}  # to warm up, and to time
MANY_CORES = 16
REPEATS = 2  # each side's best time counts


class Timing(NamedTuple):
    state: RunState
    seconds: float
    serial_seconds: float
    """The run's own thread, outside the fights that it shares with other threads."""
    messaging_seconds: float
    """The threads that pass tasks to the workers, and their answers back, while the workers work."""


@contextmanager
def timing_kernel(counts: Callable[[Job], bool] = lambda job: True) -> Iterator[list[float]]:
    """Collects the processor time of each kernel call. Waiting for the GIL after a call is left out."""
    play, seconds = jobs.kernel(), []

    def timed(*arguments: int) -> int:
        began = time.thread_time()
        more = play(*arguments)
        if counts(Job.from_address(arguments[0])):
            seconds.append(time.thread_time() - began)
        return more

    with patch.object(jobs, "kernel", lambda: timed):
        yield seconds


def continued(start: RunState, generations: int, threads: int) -> Timing:
    def is_own_share(job: Job) -> bool:
        """A warrior that runs alone, to show its family, is not shared."""
        return job.warriors > 1 and threading.current_thread() is threading.main_thread()

    def is_anothers_share(job: Job) -> bool:
        return threading.current_thread() is not threading.main_thread()

    run = Run(deepcopy(start), threads)
    run.until(generation=start.generation + 1)  # starts the workers
    with timing_kernel(is_own_share) as own_fights, timing_kernel(is_anothers_share) as other_fights:
        began = time.perf_counter(), time.thread_time(), time.process_time()
        run.until(generation=start.generation + 1 + generations)
        seconds, own, every = np.subtract(
            (time.perf_counter(), time.thread_time(), time.process_time()), began
        )
    return Timing(run.state, seconds, own - sum(own_fights), every - own - sum(other_fights))


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--row", action="append", choices=list(GENERATIONS), help="default: all")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    mars.warm_up()
    table = Table(
        "Row",
        "Seconds on one core",
        "Two against one",
        "Serial",
        "Messaging",
        f"{MANY_CORES} cores by Amdahl's law",
    )
    for name in options.row or GENERATIONS:
        row, (before, timed) = SCENARIOS[name], GENERATIONS[name]
        run = Archive(options.archive, row.key).new_run(row, options.seed, "islands", 2)
        run.until(generation=before)
        timings = [continued(run.state, timed, threads) for threads in (1, 2) * REPEATS]
        alone, shared = (min(timings[side::2], key=lambda timing: timing.seconds) for side in (0, 1))
        if alone.state.method != shared.state.method:
            raise SystemExit(f"{name} bred other warriors on two cores than on one")
        serial = shared.serial_seconds / alone.seconds
        table.add_row(
            name,
            f"{alone.seconds:.1f}",
            f"{alone.seconds / shared.seconds:.2f}",
            f"{serial:.1%}",
            f"{shared.messaging_seconds / alone.seconds:.1%}",
            f"{1 / (serial + (1 - serial) / MANY_CORES):.1f}",
        )
    Console(width=130).print(table)


if __name__ == "__main__":
    main()
