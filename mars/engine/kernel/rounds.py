"""Play one round, from an empty core to its survivors. Start at play_round()."""

from numba import int64, uint64

from mars.engine.kernel.core import A, B, Machine, add, clear, machine_of, put, put_stamp
from mars.engine.kernel.dispatch import CAN_CHAIN
from mars.engine.kernel.history import begin_history
from mars.engine.kernel.primitives import Record, compiled
from mars.engine.kernel.queues import SLOT, first_buffer, put_queued, repack_queues, seat_at
from mars.engine.kernel.recording import count_cycles, record_round, record_start
from mars.engine.kernel.ties import nobody_can_die, turns_to_tie_check
from mars.engine.kernel.turns import run_duel, run_generic, run_melee
from mars.engine.layout import QUEUE_SPAN
from mars.rules import MAX_LENGTH


@compiled
def play_round(job: Record, arena: Record, recording: bool) -> None:
    machine = machine_of(arena, False)
    load_warriors(job, machine)
    if recording:
        begin_history(job, arena)
        if job.trace:
            record_start(job, machine)
    turns_before = arena.turns
    arena.whole_cycles = arena.turns_into_cycle = 0
    turns_left = job.warriors * job.max_cycles
    may_end_early = not (job.generic or recording or arena.uses_pspace)
    while turns_left > 0:
        start, buffer_end = arena.head, arena.queue_start + QUEUE_SPAN * SLOT
        turns = turns_to_tie_check(job, arena, turns_left) if may_end_early else turns_left
        arena.stop = min(start + turns * SLOT, buffer_end)
        arena.full_span = arena.alive * job.max_processes * SLOT
        has_handlers = CAN_CHAIN and (arena.alive == 2 or (arena.alive > 2 and not job.has_limits))
        if not has_handlers or job.generic or recording or arena.stop == start + SLOT:
            run_generic(job, arena, recording)
        elif arena.alive == 2:
            run_duel(machine)
        else:
            run_melee(machine)
        taken = (arena.head - start) // SLOT
        turns_left -= taken
        arena.turns += taken
        if job.records:
            count_cycles(arena, taken)
        if arena.died:
            arena.survived[arena.seated[seat_at(arena, arena.head - SLOT)]] = False
            if arena.alive <= 2:
                arena.alive -= 1
                break
            # Drop the dead warrior's share of the remaining turns, and one more as pMARS does.
            turns_left -= turns_left // arena.alive + 1
            repack_queues(job, arena, arena.alive - 1)
        elif may_end_early and nobody_can_die(machine, turns_left):
            arena.turns += turns_left
            if job.records:
                count_cycles(arena, turns_left)
            break
        elif arena.head == buffer_end:
            repack_queues(job, arena, arena.alive)
    arena.round_turns = arena.turns - turns_before
    score_round(job, machine)
    if job.records:
        record_round(job, arena)


@compiled
def repeat_round(job: Record, arena: Record) -> None:
    """Count the last round once more."""
    arena.turns += arena.round_turns
    score_round(job, machine_of(arena, False))


@compiled
def load_warriors(job: Record, machine: Machine) -> None:
    arena = machine.arena
    clear(machine)
    arena.alive, arena.deadly_cell = job.warriors, 0
    arena.head = arena.queue_start = first_buffer(arena)
    warrior = arena.first
    for seat in range(job.warriors):
        position = arena.positions[warrior]
        for line in range(arena.lengths[warrior]):
            index = uint64(warrior * MAX_LENGTH + line)
            put_stamp(machine, position + line, arena.code_stamps[index])
            put(machine, position + line, A, add(machine, position, int64(arena.code_a[index])))
            put(machine, position + line, B, add(machine, position, int64(arena.code_b[index])))
        arena.seated[seat] = warrior
        arena.survived[warrior] = True
        put_queued(arena.head + seat * SLOT, add(machine, position, arena.starts[warrior]))
        arena.spans[seat] = job.warriors * SLOT
        warrior = 0 if warrior + 1 == job.warriors else warrior + 1


@compiled
def score_round(job: Record, machine: Machine) -> None:
    arena = machine.arena
    for warrior in range(job.warriors):
        survived = arena.survived[warrior]  # used as a number, since a branch on it is unpredictable
        survivors = arena.alive * survived
        machine.words[arena.pspace_start + warrior * job.pspace_size] = add(machine, 0, survivors)
        # pMARS counts a lone warrior's death among its wins.
        column = 0 if job.warriors == 1 else survivors - 1 + (job.warriors + 1) * (1 - survived)
        arena.tallies[warrior * (job.warriors + 1) + column] += 1
