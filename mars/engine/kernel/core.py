"""Cells, their addresses, and P-space."""

from ctypes import sizeof
from typing import NamedTuple

from numba import int64, uint32, uint64

from mars.engine import layout
from mars.engine.kernel.primitives import (
    BLOCK,
    Pointer,
    Record,
    add_with_carry,
    compiled,
    divide,
    fill_block,
    inlined,
    pointer,
)

# Where things lie in an arena's words.
FORMS = layout.Arena.forms.offset // 4
A = layout.Arena.fields.offset // 4
B = A + 1
QUEUES = sizeof(layout.Arena) // 4

queue_words = compiled(layout.queue_words)


class Machine(NamedTuple):
    """What an instruction needs. A tuple, so that its parts stay in registers."""

    arena: Record
    words: Pointer
    size: int
    read_limit: int  # 0 for none
    write_limit: int


@inlined  # returning a tuple would copy the records in it
def machine_of(arena: Record, size: int, read_limit: int, write_limit: int) -> Machine:
    return Machine(arena, pointer(arena, uint32), size, int64(read_limit), int64(write_limit))


@compiled
def queued(machine: Machine, index: int) -> int:
    return int(int64(machine.words[index]))


@compiled
def get_form(machine: Machine, address: int) -> int:
    return int(int64(machine.words[FORMS + address]))


@compiled
def put_form(machine: Machine, address: int, value: int) -> None:
    machine.words[FORMS + address] = value


@compiled
def get(machine: Machine, address: int, part: int) -> int:
    return int(int64(machine.words[part + 2 * address]))


@compiled
def put(machine: Machine, address: int, part: int, value: int) -> None:
    machine.words[part + 2 * address] = value


@compiled
def clear(machine: Machine, number: int) -> None:
    """Give every cell this form's number and fields of 0. A few cells past the core get them too."""
    for address in range(0, machine.size, BLOCK):
        fill_block(machine.words, FORMS + address, number)
        fill_block(machine.words, A + 2 * address, 0)
        fill_block(machine.words, A + 2 * address + BLOCK, 0)


@compiled
def add(machine: Machine, x: int, y: int) -> int:
    """`y` is usually the later to arrive from memory, so both sums start from it at once."""
    excess, wraps = add_with_carry(x - machine.size, y)
    return int(int64(excess)) if wraps else x + y


@compiled
def subtract(machine: Machine, x: int, y: int) -> int:
    return x - y + machine.size if x < y else x - y


@compiled
def increment(machine: Machine, x: int) -> int:
    return 0 if x + 1 == machine.size else x + 1


@compiled
def cell_after(machine: Machine, pc: int) -> int:
    """increment() in one instruction, for when the answer is not needed at once."""
    return int(int64(machine.arena.cells_after[uint64(pc)]))


@compiled
def decrement(machine: Machine, x: int) -> int:
    return (machine.size if x == 0 else x) - 1


@compiled
def fold(machine: Machine, pc: int, address: int, limit: int) -> int:
    """Bring an address to within half the limit of the executing cell."""
    if limit == 0:
        return address
    offset = divide(subtract(machine, address, pc), limit)[1]
    return add(machine, pc, offset if offset <= limit // 2 else offset + machine.size - limit)


@compiled
def pspace_word(machine: Machine, head: int, index: int) -> int:
    """Where a P-space cell lies, for the warrior whose turn is at `head` of the queues."""
    arena = machine.arena
    warrior = arena.seated[divide(head - arena.queue_start, arena.alive)[1]]
    cell = divide(index, arena.pspace_size)[1]
    owner = warrior if cell == 0 else arena.pspace_owners[warrior]  # a PIN never shares the last result
    return int(arena.pspace_start + owner * arena.pspace_size + cell)
