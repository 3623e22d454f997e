"""Record a round's core and turns in the arrays that mars.trace reads."""

from numba import int32

from mars.engine.kernel.core import A, B, Machine, get_form, get_value
from mars.engine.kernel.primitives import Record, compiled, pointer
from mars.engine.kernel.semantics import NOWHERE, Outcome, split_form
from mars.engine.layout import TRACE_COLUMNS
from mars.instruction import Opcode


def opcode_set(names: str) -> int:
    return sum(1 << Opcode[name] for name in names.split())


READS_SOURCE = opcode_set("MOV ADD SUB MUL DIV MOD CMP SEQ SNE SLT LDP STP")
READS_TARGET = opcode_set("ADD SUB MUL DIV MOD CMP SEQ SNE SLT JMZ JMN DJN STP")
WRITES_TARGET = opcode_set("MOV ADD SUB MUL DIV MOD DJN LDP")


@compiled
def record_cell(job: Record, machine: Machine, address: int, index: int) -> None:
    trace = pointer(job.trace, int32)
    if address == NOWHERE:
        trace[index] = trace[index + 1] = trace[index + 2] = NOWHERE
    else:
        trace[index] = get_form(machine, address)
        trace[index + 1] = get_value(machine, address, A)
        trace[index + 2] = get_value(machine, address, B)


@compiled
def record_core(job: Record, machine: Machine) -> None:
    for address in range(machine.size):
        record_cell(job, machine, address, 3 * address)


@compiled
def record_turn(
    job: Record, machine: Machine, warrior: int, pc: int, form: int, outcome: Outcome, processes: int
) -> None:
    source, target = outcome.source, outcome.target
    if job.trace_length == job.trace_capacity:
        return
    row = 3 * machine.size + job.trace_length * TRACE_COLUMNS
    job.trace_length += 1
    opcode = 1 << split_form(form)[0]
    changed = (source.stepped, target.stepped, target.write if opcode & WRITES_TARGET else NOWHERE)
    trace = pointer(job.trace, int32)
    trace[row], trace[row + 1] = warrior, pc
    trace[row + 2] = outcome.successor if processes > 0 else NOWHERE
    trace[row + 3] = source.read if processes > 1 else NOWHERE
    trace[row + 4] = source.read if opcode & READS_SOURCE else NOWHERE
    trace[row + 5] = target.read if opcode & READS_TARGET else NOWHERE
    for index, address in enumerate(changed):
        trace[row + 6 + index] = address
        record_cell(job, machine, address, row + 9 + 3 * index)
