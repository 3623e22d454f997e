"""Share a generation's tasks among processes, as Python breeds on one core in each. Start at run_tasks()."""

import gc
import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from multiprocessing import resource_tracker
from random import Random
from typing import TypeVar

import mars
from evolver.genome.lineage import Lineage
from evolver.search.arena import Arena, Work
from evolver.search.population import SearchContext

HEARTBEAT_SECONDS = 0.1
IDLE_SECONDS = 20  # after which a worker ends. If its run was killed, loky waits half a minute more
SAFE_PATH = {"PYTHONSAFEPATH": "1"}
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

Answer = TypeVar("Answer")
Task = Callable[[SearchContext], Answer]


def run_tasks(tasks: Sequence[Task[Answer]], context: SearchContext, in_processes: bool) -> list[Answer]:
    """Each task gets a context with a seed of its own, so the answers do not depend on the cores.

    Tasks that run in this process run one by one, and the simulator's threads share their fights.
    """
    cores = context.arena.threads or mars.usable_cores()
    seeds = [f"{context.seed} {context.generation} {index}" for index in range(len(tasks))]
    if in_processes and cores > 1:
        # The system may kill a worker, as when memory runs out. The next generation gets new ones.
        with suppress(BrokenExecutor):
            return _run_in_processes(tasks, seeds, cores, context)
    return [task(replace(context, rng=Random(seed))) for task, seed in zip(tasks, seeds, strict=True)]


def _run_in_processes(
    tasks: Sequence[Task[Answer]], seeds: Sequence[str], cores: int, context: SearchContext
) -> list[Answer]:
    import loky  # slow to import, and most commands need no processes

    arena = context.arena
    setup = pickle.dumps(
        (arena.rules, arena.opponents, arena.formula, context.pool, context.templates, context.seed)
    )
    with _safe_path(), _stop_signals_held():
        pool = loky.get_reusable_executor(
            min(cores, len(tasks)), timeout=IDLE_SECONDS, initializer=_prepare_worker, env=SAFE_PATH
        )
        futures = [
            pool.submit(_run_task, pickle.dumps(task), setup, context.generation, seed)
            for task, seed in zip(tasks, seeds, strict=True)
        ]
    try:
        for future in reversed(futures):  # when the last is done, the others mostly are
            while not future.done():
                wait([future], HEARTBEAT_SECONDS)
                arena.heartbeat()
        arena.heartbeat()
    finally:
        for future in futures:
            future.cancel()
    outcomes = [pickle.loads(future.result()) for future in futures]
    for _, work in outcomes:
        arena.work.rounds += work.rounds
        arena.work.turns += work.turns
        arena.work.kernel_seconds += work.kernel_seconds / cores
    return [answer for answer, _ in outcomes]


@contextmanager
def no_garbage_collection() -> Iterator[None]:
    """Children are short-lived and form no cycles, so collecting would only slow breeding by a sixth."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def _safe_path() -> Iterator[None]:
    """loky starts Python with -m and -c, which would run any random.py that lies in the user's folder."""
    added = SAFE_PATH.keys() - os.environ.keys()
    os.environ.update({name: SAFE_PATH[name] for name in added})
    try:
        yield
    finally:
        for name in added:
            os.environ.pop(name, None)


@contextmanager
def _stop_signals_held() -> Iterator[None]:
    """A new process inherits blocked signals, so they cannot kill it before _prepare_worker() has run."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # or loky would start it, which unblocks them
    before = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _prepare_worker() -> None:
    """A terminal or a service manager signals all processes of a run. Only the first should answer."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)


def _run_task(task: bytes, setup: bytes, generation: int, seed: str) -> bytes:
    """We pickle the task and its answer ourselves, as loky's pickler is slow on many small objects."""
    context = replace(_context_for(setup), generation=generation, rng=Random(seed))
    context.arena.work = Work()
    with no_garbage_collection():
        return pickle.dumps((pickle.loads(task)(context), context.arena.work))


@lru_cache(1)
def _context_for(setup: bytes) -> SearchContext:
    rules, opponents, formula, pool, templates, seed = pickle.loads(setup)
    arena = Arena(rules, opponents, threads=1, formula=formula)
    return SearchContext(arena, pool, Random(), Lineage(), templates, (), seed)
