"""Play one round, from an empty core to its survivors. Start at play_round()."""

from mars.engine.kernel.core import (
    QUEUES,
    A,
    B,
    Machine,
    add,
    clear,
    machine_of,
    put,
    put_form,
    queue_words,
)
from mars.engine.kernel.dispatch import CAN_CHAIN, NUMBERS
from mars.engine.kernel.primitives import Record, compiled
from mars.engine.kernel.recording import record_core
from mars.engine.kernel.ties import nobody_can_die, turns_to_next_look
from mars.engine.kernel.turns import run_duel, run_generic, run_melee, seat_at_head
from mars.engine.layout import QUEUE_SPAN
from mars.instruction import EMPTY_CELL
from mars.rules import MAX_LENGTH

EMPTY_NUMBER = int(NUMBERS[EMPTY_CELL.form])


@compiled
def play_round(job: Record, arena: Record, recording: bool) -> None:
    machine = machine_of(arena, job.core_size, 0, 0)
    load_warriors(job, machine)
    if recording:
        record_core(job, machine)
    turns_left = job.warriors * job.max_cycles
    while turns_left > 0:
        start = arena.head
        arena.stop = min(start + turns_to_next_look(job, turns_left), arena.queue_start + QUEUE_SPAN)
        arena.room = arena.alive * (job.max_processes + 1)
        if not CAN_CHAIN or job.generic or recording or job.warriors == 1 or arena.stop == start + 1:
            run_generic(job, arena, recording)
        elif arena.alive == 2:
            run_duel(machine)
        else:
            run_melee(machine)
        turns_left -= arena.head - start
        arena.turns += arena.head - start
        if arena.died:
            dead = seat_at_head(arena) - 1
            arena.survived[arena.seated[dead if dead >= 0 else arena.alive - 1]] = False
            if arena.alive <= 2:
                arena.alive -= 1
                break
            # The dead warrior's share of the turns goes with it, and in pMARS one turn more.
            turns_left -= turns_left // arena.alive + 1
            repack_queues(job, machine, arena.alive - 1)
        elif not (job.generic or recording or arena.uses_pspace) and nobody_can_die(machine, turns_left):
            arena.turns += turns_left
            break
        elif arena.head == arena.queue_start + QUEUE_SPAN:
            repack_queues(job, machine, arena.alive)
    score_round(job, machine)


@compiled
def load_warriors(job: Record, machine: Machine) -> None:
    arena = machine.arena
    clear(machine, EMPTY_NUMBER)
    arena.alive, arena.deadly_cell = job.warriors, 0
    arena.head = arena.queue_start = QUEUES
    warrior = arena.first
    for seat in range(job.warriors):
        position = arena.positions[warrior]
        for line in range(arena.lengths[warrior]):
            index = 3 * (warrior * MAX_LENGTH + line)
            put_form(machine, position + line, arena.code[index])
            put(machine, position + line, A, arena.code[index + 1])
            put(machine, position + line, B, arena.code[index + 2])
        arena.seated[seat] = warrior
        arena.survived[warrior] = True
        machine.words[QUEUES + seat] = add(machine, position, arena.starts[warrior])
        arena.tails[seat] = QUEUES + seat + job.warriors
        warrior = 0 if warrior + 1 == job.warriors else warrior + 1


@compiled
def repack_queues(job: Record, machine: Machine, kept: int) -> None:
    """Move the queues of the next `kept` warriors to the start of the other buffer."""
    arena = machine.arena
    start = QUEUES + (queue_words(job.warriors, job.max_processes) if arena.queue_start == QUEUES else 0)
    for _ in range(seat_at_head(arena)):  # turn the table, so that seat 0 is next
        for seat in range(arena.alive - 1):
            arena.seated[seat], arena.seated[seat + 1] = arena.seated[seat + 1], arena.seated[seat]
            arena.tails[seat], arena.tails[seat + 1] = arena.tails[seat + 1], arena.tails[seat]
    for seat in range(kept):
        old, tail = arena.head + seat, start + seat
        while old < arena.tails[seat]:
            machine.words[tail] = machine.words[old]
            old, tail = old + arena.alive, tail + kept
        arena.tails[seat] = tail
    arena.head = arena.queue_start = start
    arena.alive = kept


@compiled
def score_round(job: Record, machine: Machine) -> None:
    arena = machine.arena
    for warrior in range(job.warriors):
        survivors = arena.alive if arena.survived[warrior] else 0
        machine.words[arena.pspace_start + warrior * job.pspace_size] = add(machine, 0, survivors)
        # pMARS counts a lone warrior's death among its wins.
        column = 0 if job.warriors == 1 else survivors - 1 if survivors else job.warriors
        arena.tallies[warrior * (job.warriors + 1) + column] += 1
