"""What each instruction does. Start at execute(): every path through the simulator runs it."""

from typing import NamedTuple

from numba import int64

from mars import instruction
from mars.engine.kernel.core import (
    READ_LIMIT,
    WRITE_LIMIT,
    A,
    B,
    Machine,
    add,
    fold,
    get,
    get_stamp,
    pspace_word,
    put,
    put_stamp,
    put_value,
    relocate,
    subtract,
    wrap,
)
from mars.engine.kernel.primitives import compiled, divide, opaque, rarely
from mars.instruction import Mode, Modifier, Opcode

NOWHERE = -1

split_form = compiled(instruction.split_form)


class Operand(NamedTuple):
    read: int  # the address that it reads from, or jumps to
    write: int  # the address that it writes to; differs only under read and write limits
    a: int  # the fields that it read, as stored (see core.py)
    b: int
    stepped: int  # the cell that it decremented or incremented, or NOWHERE
    immediate: bool


class Outcome(NamedTuple):
    survives: bool
    successor: int
    splits: bool  # whether it asks for a new process at source.read
    copies_form: bool  # whether it overwrote the whole cell at target.write
    source: Operand
    target: Operand


@compiled
def evaluate(machine: Machine, pc: int, mode: int, field: int) -> Operand:
    read = write = pc
    stepped = NOWHERE
    part = A if mode >= Mode.A_INDIRECT else B
    decrements = mode == Mode.A_PREDECREMENT or mode == Mode.B_PREDECREMENT
    increments = mode == Mode.A_POSTINCREMENT or mode == Mode.B_POSTINCREMENT
    if mode != Mode.IMMEDIATE:
        read = fold(machine, pc, field, READ_LIMIT)
        write = fold(machine, pc, field, WRITE_LIMIT)
    if mode > Mode.DIRECT:
        if decrements or increments:
            read = stepped = write
        field = get(machine, read, part)
        if decrements:
            field = (machine.size if field == 0 else field) - 1  # the load below waits less than for wrap()
            put(machine, stepped, part, field)
        write = fold(machine, pc, relocate(machine, field, read, write), WRITE_LIMIT)
        read = fold(machine, pc, field, READ_LIMIT)
    a, b = get(machine, read, A), get(machine, read, B)
    if increments:
        put(machine, stepped, part, wrap(machine, field + 1))
    return Operand(read, write, a, b, stepped, mode == Mode.IMMEDIATE)


@compiled
def apply(
    machine: Machine, head: int, opcode: int, source: Operand, field: int, target: Operand, part: int
) -> int:
    """Do an opcode's work with one field of the source, on one part of the target.

    Returns 0, unless that part fails the opcode's test or is divided by zero.
    """
    address = target.write
    # Both fields as the written cell would store them, where a stored `address` means the value 0.
    old = relocate(machine, target.a if part == A else target.b, target.read, address)
    if source.immediate:  # a quicker sum for imps, whose next turn waits for this write
        new = relocate(machine, field, source.read, address)
    else:
        new = wrap(machine, field + (address - source.read))
    value, old_value = subtract(machine, field, source.read), subtract(machine, old, address)
    if opcode == Opcode.MOV:
        put(machine, address, part, new)
    elif opcode == Opcode.ADD:
        put(machine, address, part, add(machine, old, value))
    elif opcode == Opcode.SUB:
        put(machine, address, part, subtract(machine, old, value))
    elif opcode == Opcode.MUL:
        put_value(machine, address, part, divide(old_value * value, machine.size)[1])
    elif opcode == Opcode.DIV or opcode == Opcode.MOD:
        if value == 0:
            return 1
        quotient, remainder = divide(old_value, value)
        put_value(machine, address, part, quotient if opcode == Opcode.DIV else remainder)
    elif opcode == Opcode.JMZ or opcode == Opcode.JMN:
        return old ^ address
    elif opcode == Opcode.DJN:
        put(machine, address, part, wrap(machine, get(machine, address, part) - 1))
        return old ^ wrap(machine, address + 1)
    elif opcode == Opcode.CMP or opcode == Opcode.SEQ or opcode == Opcode.SNE:
        return new ^ old
    elif opcode == Opcode.SLT:
        return value >= old_value
    elif opcode == Opcode.LDP:
        put_value(machine, address, part, int64(machine.words[pspace_word(machine, head, value)]))
    elif opcode == Opcode.STP:
        machine.arena.last_stored = pspace_word(machine, head, old_value)
        machine.words[machine.arena.last_stored] = value
    return 0


@compiled
def execute(form: int, machine: Machine, pc: int, head: int) -> Outcome:
    """Run the instruction at `pc`. Given a constant form, all but a few lines compile to nothing."""
    opcode, modifier, a_mode, b_mode = split_form(form)
    b_field = get(machine, pc, B)  # before the A operand can change it
    source = evaluate(machine, pc, a_mode, get(machine, pc, A))
    target = evaluate(machine, pc, b_mode, b_field)

    if (opcode == Opcode.LDP or opcode == Opcode.STP) and modifier >= Modifier.F:
        modifier = Modifier.B.value
    crossed = modifier == Modifier.AB or modifier == Modifier.BA or modifier == Modifier.X
    failures = 0
    if modifier != Modifier.B and modifier != Modifier.AB:
        failures |= apply(machine, head, opcode, source, source.b if crossed else source.a, target, A)
    if modifier != Modifier.A and modifier != Modifier.BA:
        failures |= apply(machine, head, opcode, source, source.a if crossed else source.b, target, B)
    compares = opcode == Opcode.CMP or opcode == Opcode.SEQ or opcode == Opcode.SNE
    copies_form = modifier == Modifier.I and opcode == Opcode.MOV
    if copies_form:
        put_stamp(machine, target.write, get_stamp(machine, source.read))
    elif modifier == Modifier.I and compares:
        failures |= get_stamp(machine, source.read) ^ get_stamp(machine, target.read)

    may_jump = opcode == Opcode.JMZ or opcode == Opcode.JMN or opcode == Opcode.DJN
    may_skip = compares or opcode == Opcode.SLT
    if (may_jump or may_skip) and modifier >= Modifier.F:
        failures = opaque(failures)  # a branch for each field would be harder to predict than one for all
    passed = (failures == 0) != (opcode == Opcode.JMN or opcode == Opcode.DJN or opcode == Opcode.SNE)
    # rarely() forces a real branch, so that the processor can start the next turn before the test is done.
    jumps = opcode == Opcode.JMP or (may_jump and not rarely(not passed))
    successor = source.read if jumps else wrap(machine, pc + 1)
    if may_skip and rarely(passed):
        successor = wrap(machine, successor + 1)
    dies = opcode == Opcode.DAT or (not passed and (opcode == Opcode.DIV or opcode == Opcode.MOD))
    return Outcome(not dies, successor, opcode == Opcode.SPL, copies_form, source, target)
