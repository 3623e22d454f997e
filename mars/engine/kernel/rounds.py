"""Play one round, from an empty core to its survivors. Start at play_round()."""

from mars.engine.kernel.core import (
    QUEUES,
    A,
    B,
    Machine,
    add,
    get_form,
    machine_of,
    pspace_start,
    put,
    put_form,
    queue_words,
)
from mars.engine.kernel.dispatch import NUMBERS, form_of
from mars.engine.kernel.primitives import Record, compiled, divide
from mars.engine.kernel.recording import opcode_set, record_core
from mars.engine.kernel.semantics import split_form
from mars.engine.kernel.turns import run_duel, run_generic, run_melee, seat_at_head
from mars.engine.layout import QUEUE_SPAN
from mars.instruction import EMPTY_CELL
from mars.rules import MAX_LENGTH

EMPTY_NUMBER = int(NUMBERS[EMPTY_CELL.form])
DEADLY = opcode_set("DAT DIV MOD")


@compiled
def play_round(job: Record, arena: Record, recording: bool) -> None:
    machine = machine_of(job, arena, 0, 0)
    load_warriors(machine)
    if recording:
        record_core(machine)
    turns_left = job.warriors * job.max_cycles
    while turns_left > 0:
        start = arena.head
        stop = min(start + turns_left, start + 64 + 2 * job.core_size, arena.queue_start + QUEUE_SPAN)
        if job.generic or recording or job.warriors == 1:
            died = run_generic(job, arena, stop, recording)
        elif arena.alive == 2:
            died = run_duel(job, arena, stop)
        else:
            died = run_melee(job, arena, stop)
        turns_left -= arena.head - start
        arena.turns += arena.head - start
        if died:
            dead = seat_at_head(arena) - 1
            arena.survived[arena.seated[dead if dead >= 0 else arena.alive - 1]] = False
            if arena.alive <= 2:
                arena.alive -= 1
                break
            # The dead warrior's share of the turns goes with it, and in pMARS one turn more.
            turns_left -= turns_left // arena.alive + 1
            repack_queues(machine, arena.alive - 1)
        elif not (job.generic or recording or arena.uses_pspace) and nobody_can_die(machine, turns_left):
            arena.turns += turns_left
            break
        elif arena.head == arena.queue_start + QUEUE_SPAN:
            repack_queues(machine, arena.alive)
    score_round(machine)


@compiled
def load_warriors(machine: Machine) -> None:
    job, arena = machine.job, machine.arena
    for address in range(machine.size):
        put_form(machine, address, EMPTY_NUMBER)
        put(machine, address, A, 0)
        put(machine, address, B, 0)
    arena.alive = job.warriors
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
def repack_queues(machine: Machine, kept: int) -> None:
    """Move the queues of the next `kept` warriors to the start of the other buffer."""
    job, arena = machine.job, machine.arena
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
def nobody_can_die(machine: Machine, turns_left: int) -> bool:
    """Whether the round is sure to end as it stands."""
    arena = machine.arena
    shortest_tail = arena.tails[0]
    for seat in range(1, arena.alive):
        shortest_tail = min(shortest_tail, arena.tails[seat])
    if shortest_tail >= arena.head + turns_left + arena.alive:
        return True  # each warrior has a process whose turn never comes
    # Instructions are only ever copied, so a core without deadly ones stays so.
    for address in range(machine.size):
        if 1 << split_form(form_of(get_form(machine, address)))[0] & DEADLY:
            return False
    return True


@compiled
def score_round(machine: Machine) -> None:
    job, arena = machine.job, machine.arena
    for warrior in range(job.warriors):
        survivors = arena.alive if arena.survived[warrior] else 0
        machine.words[pspace_start(job) + warrior * job.pspace_size] = divide(survivors, machine.size)[1]
        # pMARS counts a lone warrior's death among its wins.
        column = 0 if job.warriors == 1 else survivors - 1 if survivors else job.warriors
        arena.tallies[warrior * (job.warriors + 1) + column] += 1
