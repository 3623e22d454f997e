"""What each instruction does. Start at execute(): every path through the simulator runs it."""

from typing import NamedTuple

from numba import int64

from mars import instruction
from mars.engine.kernel.core import (
    A,
    B,
    Machine,
    add,
    cell_after,
    decrement,
    fold,
    get,
    get_form,
    increment,
    pspace_word,
    put,
    put_form,
    subtract,
)
from mars.engine.kernel.primitives import compiled, divide, rarely
from mars.instruction import Mode, Modifier, Opcode

NOWHERE = -1

split_form = compiled(instruction.split_form)


class Operand(NamedTuple):
    read: int  # the address that it reads from, or jumps to
    write: int  # the address that it writes to; differs only under read and write limits
    a: int  # the fields that it read
    b: int
    stepped: int  # the cell that it decremented or incremented, or NOWHERE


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
    stepped, offset = NOWHERE, 0
    part = A if mode >= Mode.A_INDIRECT else B
    decrements = mode == Mode.A_PREDECREMENT or mode == Mode.B_PREDECREMENT
    increments = mode == Mode.A_POSTINCREMENT or mode == Mode.B_POSTINCREMENT
    if mode != Mode.IMMEDIATE:
        read = fold(machine, pc, add(machine, pc, field), machine.read_limit)
        write = fold(machine, pc, add(machine, pc, field), machine.write_limit)
    if mode > Mode.DIRECT:
        if decrements or increments:
            read = stepped = write
        offset = get(machine, read, part)
        if decrements:
            offset = decrement(machine, offset)
            put(machine, stepped, part, offset)
        read = fold(machine, pc, add(machine, read, offset), machine.read_limit)
        write = fold(machine, pc, add(machine, write, offset), machine.write_limit)
    operand = Operand(read, write, get(machine, read, A), get(machine, read, B), stepped)
    if increments:
        put(machine, stepped, part, increment(machine, offset))
    return operand


@compiled
def apply(machine: Machine, head: int, opcode: int, value: int, old: int, address: int, part: int) -> bool:
    """Do an opcode's work on one field: `value` is from the source, and `old` from the target.

    Returns this field's verdict: whether it passes the opcode's test, or could be divided.
    """
    if opcode == Opcode.MOV:
        put(machine, address, part, value)
    elif opcode == Opcode.ADD:
        put(machine, address, part, add(machine, old, value))
    elif opcode == Opcode.SUB:
        put(machine, address, part, subtract(machine, old, value))
    elif opcode == Opcode.MUL:
        put(machine, address, part, divide(old * value, machine.size)[1])
    elif opcode == Opcode.DIV or opcode == Opcode.MOD:
        if value == 0:
            return False
        quotient, remainder = divide(old, value)
        put(machine, address, part, quotient if opcode == Opcode.DIV else remainder)
    elif opcode == Opcode.JMZ or opcode == Opcode.JMN:
        return old == 0
    elif opcode == Opcode.DJN:
        put(machine, address, part, decrement(machine, get(machine, address, part)))
        return old == 1
    elif opcode == Opcode.CMP or opcode == Opcode.SEQ or opcode == Opcode.SNE:
        return value == old
    elif opcode == Opcode.SLT:
        return value < old
    elif opcode == Opcode.LDP:
        put(machine, address, part, int64(machine.words[pspace_word(machine, head, value)]))
    elif opcode == Opcode.STP:
        machine.words[pspace_word(machine, head, old)] = value
    return True


@compiled
def execute(form: int, machine: Machine, pc: int, head: int) -> Outcome:
    """Run the instruction at `pc`. Given a constant form, all but a few lines compile to nothing."""
    opcode, modifier, a_mode, b_mode = split_form(form)
    b_field = get(machine, pc, B)  # before the A operand can change it
    source = evaluate(machine, pc, a_mode, get(machine, pc, A))
    if opcode == Opcode.MOV and a_mode == Mode.IMMEDIATE and b_mode == Mode.A_INDIRECT and b_field == 0:
        target = evaluate(machine, pc, b_mode, 0)  # the usual imp, whose next move waits for this one
    else:
        target = evaluate(machine, pc, b_mode, b_field)

    if (opcode == Opcode.LDP or opcode == Opcode.STP) and modifier >= Modifier.F:
        modifier = Modifier.B.value
    crossed = modifier == Modifier.AB or modifier == Modifier.BA or modifier == Modifier.X
    passed = True
    if modifier != Modifier.B and modifier != Modifier.AB:
        passed &= apply(machine, head, opcode, source.b if crossed else source.a, target.a, target.write, A)
    if modifier != Modifier.A and modifier != Modifier.BA:
        passed &= apply(machine, head, opcode, source.a if crossed else source.b, target.b, target.write, B)
    compares = opcode == Opcode.CMP or opcode == Opcode.SEQ or opcode == Opcode.SNE
    copies_form = modifier == Modifier.I and opcode == Opcode.MOV
    if copies_form:
        put_form(machine, target.write, get_form(machine, source.read))
    elif modifier == Modifier.I and compares:
        passed &= get_form(machine, source.read) == get_form(machine, target.read)

    if opcode == Opcode.JMN or opcode == Opcode.DJN or opcode == Opcode.SNE:
        passed = not passed
    jumps = opcode == Opcode.JMP or opcode == Opcode.JMZ or opcode == Opcode.JMN or opcode == Opcode.DJN
    # Tests branch, so that the next turn need not wait for them.
    successor = source.read if jumps and not rarely(not passed) else cell_after(machine, pc)
    if (compares or opcode == Opcode.SLT) and rarely(passed):
        successor = cell_after(machine, successor)
    dies = opcode == Opcode.DAT or (not passed and (opcode == Opcode.DIV or opcode == Opcode.MOD))
    return Outcome(not dies, successor, opcode == Opcode.SPL, copies_form, source, target)
