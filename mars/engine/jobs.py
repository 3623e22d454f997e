"""Run matches on the kernel, on any number of threads. Start at run()."""

import ctypes
import functools
import mmap
import sys
import threading
from array import array
from collections.abc import Callable, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple

from mars.engine.cores import usable_cores
from mars.engine.layout import HISTORY_WORDS, RECORD_HEAD, Arena, Fault, Job, queue_words
from mars.engine.threads import share_out
from mars.rules import Rules, RulesError

Progress = Callable[[int], object]
Table = Any  # a writable, contiguous buffer of int64: an array.array or a numpy array

MAX_ROUNDS = 2**31 - 1  # as in pMARS
MAX_RECORD_WORDS = 25_000_000  # 200 MB: five million rounds of duels
SLICE_TURNS = 20_000_000  # under 0.1 s, after which Python can report progress or stop
FIRST_SLICE_TURNS = 30_000  # about as long as another thread takes to join in
TURNS_FOR_A_THREAD = 150_000  # a smaller share is not worth waking a thread for
TICKETS_PER_THREAD = 128  # enough that the threads finish together
NO_BYTES = ctypes.c_char * 0
UNSHARED = mmap.ACCESS_WRITE if sys.platform == "win32" else mmap.ACCESS_COPY  # even with a forked child

FAULT_MESSAGES = {
    Fault.NO_SUCH_WARRIOR: "is not in the roster",
    Fault.TOO_LONG: "is longer than these rules allow",
    Fault.BAD_INSTRUCTION: "has an instruction that does not fit this core. Assemble it under the same rules",
}

_spare = threading.local()


class Tables(NamedTuple):
    """A job's input arrays. mars.engine.layout.Job gives their shapes."""

    code: Table
    lengths: Table
    starts: Table
    entrants: Table
    seeds: Table


class JobResult(NamedTuple):
    tallies: "array[int]"
    turns: "array[int]"
    arena: Arena  # the calling thread's last round. Valid until that thread runs another job


@functools.cache
def kernel() -> Callable[[int, int, int], int]:
    from mars.engine import library  # assembling needs none of it

    return library.kernel()


def word_count(table: Table) -> int:
    return memoryview(table).nbytes // 8


def address(table: Table) -> int:
    return ctypes.addressof(NO_BYTES.from_buffer(table))


def plan(tables: Tables, rules: Rules, warriors: int, rounds: int, permute: bool) -> Job:
    """Make a checked job. Its sizes come from the tables themselves, as the kernel checks no bounds."""
    rules.check_room(warriors)
    if not 0 <= rounds <= MAX_ROUNDS:
        raise RulesError(f"rounds must be from 0 to {MAX_ROUNDS}, not {rounds}")
    if permute and warriors != 2:
        raise RulesError(f"all placements can be played only by two warriors, not {warriors}")
    job = Job.from_buffer_copy(empty_job(rules))
    job.permute, job.warriors, job.rounds = bool(permute), warriors, rounds
    job.code, job.lengths, job.starts, job.entrants, job.seeds = map(address, tables)
    code, lengths, starts, entrants, seeds = map(word_count, tables)
    job.kept_alive = list(tables)
    job.matches = min(seeds, entrants // warriors)
    job.roster_size = min(lengths, starts)
    job.roster_lines = code // (3 * job.roster_size or 1)
    return job


@functools.lru_cache(maxsize=64)  # copying one is quicker than filling it in
def empty_job(rules: Rules) -> Job:
    settings = {setting: value for setting, value in vars(rules).items() if setting != "dialect"}
    return Job(**settings, has_limits=rules.has_limits)


def keep_records(job: Job) -> "array[int]":
    """Have the job record how each round ends. Returns the table that run() then fills."""
    rounds, columns = job.matches * job.rounds, RECORD_HEAD + job.warriors
    if rounds * columns > MAX_RECORD_WORDS:
        raise RulesError(f"details can be kept of {MAX_RECORD_WORDS // columns} rounds, not of {rounds}")
    records = array("q", [0]) * int(rounds * columns)
    job.records, job.in_order = address(records), True
    job.kept_alive.append(records)
    return records


def run(
    job: Job, threads: int | None, progress: Progress | None = None, pspace_owners: Sequence[int] = (0, 1)
) -> JobResult:
    """Play a job from plan(). `pspace_owners` says, for each warrior, whose P-space it uses."""
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be a function of the rounds played, not {progress!r}")
    if threads is not None and threads < 1:
        raise RulesError(f"threads must be at least 1, not {threads}")
    all_rounds = job.matches * job.rounds
    useful_threads = 1 + all_rounds * job.warriors * job.max_cycles // TURNS_FOR_A_THREAD
    threads = min(threads or min(usable_cores(), useful_threads), all_rounds)
    share = all_rounds // (threads * TICKETS_PER_THREAD) if threads > 1 else job.rounds
    job.rounds_per_ticket = max(1, min(share, job.rounds))
    tallies = array("q", [0]) * (job.matches * job.warriors * (job.warriors + 1))
    turns = array("q", [0]) * job.matches
    job.tallies, job.turns = address(tallies), address(turns)
    job.kept_alive += tallies, turns
    play, arenas = kernel(), [take_arena(job, pspace_owners) for _ in range(max(threads, 1))]
    own, *others = arenas

    def play_slice(arena: Arena, turn_budget: int = SLICE_TURNS) -> int:
        return play(ctypes.addressof(job), ctypes.addressof(arena), turn_budget)

    # An early report lets the caller use its own thread while the others play.
    turn_budgets = chain([FIRST_SLICE_TURNS] if others else [], repeat(SLICE_TURNS))
    if all_rounds:
        share_out(
            lambda: play_slice(own, next(turn_budgets)),
            [functools.partial(play_slice, other) for other in others],
            lambda: progress and progress(job.rounds_done),
        )
    if job.fault:
        raise RulesError(f"the warrior at index {job.faulty_warrior} {FAULT_MESSAGES[Fault(job.fault)]}")
    if progress:
        progress(job.rounds_done)
    _spare.arenas = arenas + _spare.arenas
    return JobResult(tallies, turns, own)


def take_arena(job: Job, pspace_owners: Sequence[int]) -> Arena:
    """An arena that is large enough for the job. Old ones are reused: new memory is slow to get."""
    words = 2 * queue_words(job.warriors, job.max_processes) + job.warriors * job.pspace_size
    if job.has_limits:
        words += 2 * job.core_size
    if job.trace or job.watched_rounds:
        words += (job.core_size + 2) * HISTORY_WORDS  # it is cleared in blocks, which may pass its end
    needed = ctypes.sizeof(Arena) + 4 * words
    spares = vars(_spare).setdefault("arenas", [])
    arena = spares.pop() if spares else None
    if arena is None or arena.size_bytes < needed:
        # Unlike Arena(), a mapping gets each page only when it is used, and a small match uses few.
        arena = Arena.from_buffer(mmap.mmap(-1, needed, access=UNSHARED))
        arena.size_bytes = needed
    arena.match, arena.round, arena.last_round = -1, 0, 0
    arena.pspace_owners[: len(pspace_owners)] = pspace_owners
    return arena
