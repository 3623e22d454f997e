"""Take turns until arena.stop, or until a warrior dies. Start at run_duel(), run_melee() or run_generic().

All process queues interleave in one buffer: with n warriors alive, every n-th word is one
warrior's. So one index, `head`, is the next address to run, whose turn it is, and the clock.
"""

from numba import int64

from mars.engine.kernel.core import Machine, get_form, machine_of, queued
from mars.engine.kernel.dispatch import HANDLERS, form_of, threaded
from mars.engine.kernel.primitives import Record, compiled, divide, rarely
from mars.engine.kernel.recording import record_turn
from mars.engine.kernel.semantics import Outcome, execute

State = tuple[int, ...]

MELEE_COPIES = 150  # melees are rare enough not to lengthen the first compilation by half


@compiled
def seat_at_head(arena: Record) -> int:
    return divide(arena.head - arena.queue_start, arena.alive)[1]


@compiled
def enqueue(machine: Machine, outcome: Outcome, head: int, tail: int, alive: int) -> tuple[int, bool]:
    """Queue what an instruction leaves. Returns the new tail, and whether the queue is now empty."""
    if not outcome.survives:
        return tail, rarely(tail == head + alive)
    machine.words[tail] = outcome.successor
    if not outcome.splits:
        return tail + alive, False
    machine.words[tail + alive] = outcome.source.read  # past the tail, and so harmless, if the queue is full
    return min(tail + 2 * alive, head + machine.arena.room), False


@compiled
def take_turn(
    form: int, machine: Machine, pc: int, next_pc: int, head: int, tail: int, alive: int
) -> tuple[bool, int, int]:
    """Returns whether the warrior died, the number in the cell at `next_pc`, and the new tail."""
    # Read early, so that the next jump does not wait for this instruction's writes.
    number = get_form(machine, next_pc)
    outcome = execute(form, machine, pc, head)
    tail, died = enqueue(machine, outcome, head, tail, alive)
    if outcome.copies_form and rarely(outcome.target.write == next_pc):
        number = get_form(machine, next_pc)
    return died, number, tail


@compiled
def seat_of_side_0(arena: Record) -> int:
    """A warrior keeps its side in every round, whoever starts."""
    return int(int64(arena.seated[0] > arena.seated[1]))


@compiled
def duel_step(form: int, side: int, arena: Record, state: State) -> tuple[bool, int, State]:
    """`head` is side 0's turn. It moves, and is compared with the stop, only after side 1's."""
    size, head, pc_0, pc_1, tail_0, tail_1 = state
    machine, turn = machine_of(arena, size, 0, 0), head + side
    if side == 0:
        died, number, tail_0 = take_turn(form, machine, pc_0, pc_1, turn, tail_0, 2)
        pc_0 = queued(machine, turn + 2)
    else:
        died, number, tail_1 = take_turn(form, machine, pc_1, pc_0, turn, tail_1, 2)
        pc_1, head = queued(machine, turn + 2), head + 2
    done = died or (side == 1 and rarely(head >= arena.stop))
    if done:
        arena.head, arena.died = turn + 1, died
        arena.tails[seat_of_side_0(arena)], arena.tails[1 - seat_of_side_0(arena)] = tail_0, tail_1
    return done, number, (size, head, pc_0, pc_1, tail_0, tail_1)


@compiled
def melee_step(form: int, _side: int, arena: Record, state: State) -> tuple[bool, int, State]:
    size, pc, next_pc, head, seat, alive = state
    machine = machine_of(arena, size, 0, 0)
    died, number, arena.tails[seat] = take_turn(form, machine, pc, next_pc, head, arena.tails[seat], alive)
    done = died or rarely(head + 1 == arena.stop)
    if done:
        arena.head, arena.died = head + 1, died
    seat = 0 if seat + 1 == alive else seat + 1
    return done, number, (size, next_pc, queued(machine, head + 2), head + 1, seat, alive)


run_duel_steps = threaded(duel_step, copies=len(HANDLERS), sides=2)
run_melee_steps = threaded(melee_step, copies=MELEE_COPIES, sides=1)


@compiled
def run_duel(machine: Machine) -> None:
    """Needs two turns to play. Ends on side 1's turn, and so may leave the last one before the stop."""
    arena = machine.arena
    arena.stop -= 1
    seat_0 = seat_of_side_0(arena)
    side = (arena.head - arena.queue_start + seat_0) & 1
    pc_0, pc_1 = queued(machine, arena.head + side), queued(machine, arena.head + 1 - side)
    state = machine.size, arena.head - side, pc_0, pc_1, arena.tails[seat_0], arena.tails[1 - seat_0]
    run_duel_steps(side, get_form(machine, queued(machine, arena.head)), arena, state)


@compiled
def run_melee(machine: Machine) -> None:
    arena = machine.arena
    pc = queued(machine, arena.head)
    state = machine.size, pc, queued(machine, arena.head + 1), arena.head, seat_at_head(arena), arena.alive
    run_melee_steps(0, get_form(machine, pc), arena, state)


@compiled
def run_generic(job: Record, arena: Record, recording: bool) -> None:
    """Decodes each instruction as it runs, and so can serve limits, traces and a lone warrior."""
    read_limit = job.read_limit if job.read_limit < job.core_size else 0
    write_limit = job.write_limit if job.write_limit < job.core_size else 0
    machine = machine_of(arena, job.core_size, read_limit, write_limit)
    alive, head, seat = arena.alive, arena.head, seat_at_head(arena)
    died = False
    while not died and head < arena.stop:
        pc, tail = queued(machine, head), arena.tails[seat]
        form = form_of(get_form(machine, pc))
        outcome = execute(form, machine, pc, head)
        arena.tails[seat], died = enqueue(machine, outcome, head, tail, alive)
        if recording:
            processes = divide(arena.tails[seat] - tail, alive)[0]
            record_turn(job, machine, arena.seated[seat], pc, form, outcome, processes)
        head += 1
        seat = 0 if seat + 1 == alive else seat + 1
    arena.head, arena.died = head, died
