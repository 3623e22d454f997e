"""Record how each round ended for mars.match, and one round's core and turns for mars.trace."""

from numba import int32, int64

from mars.engine.kernel.core import A, B, Machine, get_form, get_value, warrior_pspace_word
from mars.engine.kernel.history import (
    WRITES_TARGET,
    awaits_first_hit,
    check_operands,
    history,
    note_writes,
    opcode_set,
    report_death,
)
from mars.engine.kernel.primitives import Pointer, Record, compiled, divide, pointer
from mars.engine.kernel.semantics import NOWHERE, Outcome, split_form
from mars.engine.layout import NONE, ORIGIN, PLACED, RECORD_HEAD, TRACE_COLUMNS
from mars.instruction import Opcode

READS_SOURCE = opcode_set("MOV ADD SUB MUL DIV MOD CMP SEQ SNE SLT LDP STP")
READS_TARGET = opcode_set("ADD SUB MUL DIV MOD CMP SEQ SNE SLT JMZ JMN DJN STP")


@compiled
def count_cycles(arena: Record, turns: int) -> None:
    """Count turns among the living warriors. In a *cycle*, each of them has one."""
    cycles, rest = divmod(arena.turns_into_cycle + turns, arena.alive)
    arena.whole_cycles += cycles
    if turns:
        arena.cycles = arena.whole_cycles + (rest > 0)
    arena.turns_into_cycle = rest - 1 if arena.died and rest else rest


@compiled
def record_round(job: Record, arena: Record) -> None:
    records = pointer(job.records, int64)
    row = (arena.match * job.rounds + arena.round - 1) * (RECORD_HEAD + job.warriors)
    survivors = 0
    for warrior in range(job.warriors):
        survivors |= arena.survived[warrior] << warrior
        records[row + RECORD_HEAD + warrior] = arena.positions[warrior]
    records[row], records[row + 1], records[row + 2] = arena.cycles, survivors, arena.first


@compiled
def record_cell(trace: Pointer, machine: Machine, address: int, index: int) -> None:
    if address == NOWHERE:
        trace[index] = trace[index + 1] = trace[index + 2] = NOWHERE
    else:
        trace[index] = get_form(machine, address)
        trace[index + 1] = get_value(machine, address, A)
        trace[index + 2] = get_value(machine, address, B)


@compiled
def record_start(job: Record, machine: Machine) -> None:
    for address in range(machine.size):
        record_cell(pointer(job.trace_core, int32), machine, address, 3 * address)
    for warrior in range(job.warriors):
        for cell in range(job.pspace_size):
            value = machine.words[warrior_pspace_word(machine.arena, warrior, cell)]
            pointer(job.trace_pspace, int32)[warrior * job.pspace_size + cell] = value


@compiled
def follow_turn(
    job: Record, machine: Machine, warrior: int, pc: int, form: int, outcome: Outcome, processes: int
) -> None:
    """Add a turn to the cells' history, and to the trace or the report. It left `processes` in its place."""
    arena = machine.arena
    arena.turns_taken[warrior] += 1
    if awaits_first_hit(job, arena, warrior):
        check_operands(arena, form, outcome)
    if arena.died and arena.report and warrior == job.watched_warrior:
        report_death(arena, pc)
    if job.trace_length < job.trace_capacity:
        record_turn(job, machine, warrior, pc, form, outcome, processes)
    note_writes(job, arena, warrior, pc, form, outcome)
    arena.turn += 1


@compiled
def record_turn(
    job: Record, machine: Machine, warrior: int, pc: int, form: int, outcome: Outcome, processes: int
) -> None:
    arena, source, target = machine.arena, outcome.source, outcome.target
    row = pointer(job.trace + 4 * TRACE_COLUMNS * job.trace_length, int32)
    job.trace_length += 1
    opcode = split_form(form)[0]
    changed = (source.stepped, target.stepped, target.write if 1 << opcode & WRITES_TARGET else NOWHERE)
    row[0], row[1] = warrior, pc
    row[2] = outcome.successor if processes > 0 else NOWHERE
    row[3] = source.read if processes > 1 else NOWHERE
    row[4] = source.read if 1 << opcode & READS_SOURCE else NOWHERE
    row[5] = target.read if 1 << opcode & READS_TARGET else NOWHERE
    for index, address in enumerate(changed):
        row[6 + index] = address
        record_cell(row, machine, address, 9 + 3 * index)
    row[18], row[19], row[20] = (
        arena.turns_taken[warrior],
        history(arena, pc, ORIGIN),
        history(arena, pc, PLACED),
    )
    row[21] = row[22] = row[23] = NONE
    if changed[2] != NOWHERE:
        row[21] = history(arena, source.read if outcome.copies_form else target.write, ORIGIN)
    if opcode == Opcode.STP:
        row[22] = divide(arena.last_stored - arena.pspace_start, job.pspace_size)[1]
        row[23] = machine.words[arena.last_stored]
