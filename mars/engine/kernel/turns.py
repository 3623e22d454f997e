"""Take turns until `stop`, or until a warrior dies. Each loop returns whether one died.

All process queues interleave in one buffer: with n warriors alive, every n-th word is one
warrior's. So one index, `head`, is the next address to run, whose turn it is, and the clock.
"""

from numba import int64

from mars.engine.kernel.core import Machine, get_form, machine_of
from mars.engine.kernel.dispatch import form_of, specialized
from mars.engine.kernel.primitives import Record, compiled, divide, rarely
from mars.engine.kernel.recording import record_turn
from mars.engine.kernel.semantics import Outcome, execute


@compiled
def enqueue(
    outcome: Outcome, machine: Machine, head: int, tail: int, alive: int, room: int
) -> tuple[int, bool]:
    """Queue what an instruction leaves. Returns the new tail, and whether the queue is now empty."""
    if not outcome.survives:
        return tail, tail == head + alive
    machine.words[tail] = outcome.successor
    tail += alive
    if outcome.splits:
        machine.words[tail] = outcome.source.read  # past the tail, and so harmless, if the queue is full
        if tail - head <= room:
            tail += alive
    return tail, False


@compiled
def take_turn(
    form: int, machine: Machine, pc: int, head: int, tail: int, alive: int, room: int
) -> tuple[int, bool]:
    return enqueue(execute(form, machine, pc, head), machine, head, tail, alive, room)


take_tuned_turn = specialized(take_turn)


@compiled
def seat_at_head(arena: Record) -> int:
    return divide(arena.head - arena.queue_start, arena.alive)[1]


@compiled
def run_duel(job: Record, arena: Record, stop: int) -> bool:
    machine = machine_of(job, arena, 0, 0)
    room = 2 * job.max_processes
    head, seat = arena.head, seat_at_head(arena)
    tail, other_tail = arena.tails[seat], arena.tails[1 - seat]
    pc = int64(machine.words[head])
    while True:
        next_pc = int64(machine.words[head + 1])  # early, so that it is ready when a guessed branch fails
        tail, died = take_tuned_turn(get_form(machine, pc), (machine, pc, head, tail, int64(2), room))
        head += 1
        pc, tail, other_tail = next_pc, other_tail, tail
        if rarely(died):
            break
        if rarely(head == stop):
            break
    arena.head = head
    seat = seat_at_head(arena)
    arena.tails[seat], arena.tails[1 - seat] = tail, other_tail
    return bool(died)


@compiled
def run_melee(job: Record, arena: Record, stop: int) -> bool:
    machine = machine_of(job, arena, 0, 0)
    alive, head, seat = arena.alive, arena.head, seat_at_head(arena)
    room = alive * job.max_processes
    pc = int64(machine.words[head])
    while True:
        next_pc = int64(machine.words[head + 1])
        arena.tails[seat], died = take_tuned_turn(
            get_form(machine, pc), (machine, pc, head, arena.tails[seat], alive, room)
        )
        head += 1
        pc, seat = next_pc, 0 if seat + 1 == alive else seat + 1
        if rarely(died or head == stop):
            break
    arena.head = head
    return bool(died)


@compiled
def run_generic(job: Record, arena: Record, stop: int, recording: bool) -> bool:
    """Decodes each instruction as it runs, and so can serve limits, traces and a lone warrior."""
    read_limit = job.read_limit if job.read_limit < job.core_size else 0
    write_limit = job.write_limit if job.write_limit < job.core_size else 0
    machine = machine_of(job, arena, read_limit, write_limit)
    alive, head, seat = arena.alive, arena.head, seat_at_head(arena)
    died = False
    while not died and head < stop:
        pc, tail = int64(machine.words[head]), arena.tails[seat]
        form = form_of(get_form(machine, pc))
        outcome = execute(form, machine, pc, head)
        arena.tails[seat], died = enqueue(outcome, machine, head, tail, alive, alive * job.max_processes)
        if recording:
            record_turn(machine, arena.seated[seat], pc, form, outcome, (arena.tails[seat] - tail) // alive)
        head += 1
        seat = 0 if seat + 1 == alive else seat + 1
    arena.head = head
    return died
