"""Cells, their addresses, and P-space."""

from ctypes import sizeof
from typing import NamedTuple

from numba import int64, uint16

from mars.engine import layout
from mars.engine.kernel.primitives import Pointer, Record, compiled, divide, inlined, pointer

# Where the parts of cell 0 lie in an arena's 16-bit words.
FORM, A, B, FORM_STRIDE, STRIDE = 0, 2, 3, 4, 4
QUEUES = sizeof(layout.Arena) // 2

queue_words = compiled(layout.queue_words)


class Machine(NamedTuple):
    """What an instruction needs. A tuple, so that its parts stay in registers."""

    job: Record
    arena: Record
    words: Pointer
    size: int
    read_limit: int  # 0 for none
    write_limit: int


@inlined  # returning a tuple would copy the records in it
def machine_of(job: Record, arena: Record, read_limit: int, write_limit: int) -> Machine:
    return Machine(job, arena, pointer(arena, uint16), job.core_size, int64(read_limit), int64(write_limit))


@compiled
def get_form(machine: Machine, address: int) -> int:
    return int(int64(machine.words[address * FORM_STRIDE + FORM]))


@compiled
def put_form(machine: Machine, address: int, value: int) -> None:
    machine.words[address * FORM_STRIDE + FORM] = value


@compiled
def get(machine: Machine, address: int, part: int) -> int:
    return int(int64(machine.words[address * STRIDE + part]))


@compiled
def put(machine: Machine, address: int, part: int, value: int) -> None:
    machine.words[address * STRIDE + part] = value


@compiled
def add(machine: Machine, x: int, y: int) -> int:
    excess = x + y - machine.size
    return x + y if excess < 0 else excess


@compiled
def subtract(machine: Machine, x: int, y: int) -> int:
    return x - y + machine.size if x < y else x - y


@compiled
def increment(machine: Machine, x: int) -> int:
    return 0 if x + 1 == machine.size else x + 1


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
def pspace_start(job: Record) -> int:
    return QUEUES + 2 * queue_words(job.warriors, job.max_processes)


@compiled
def pspace_word(machine: Machine, head: int, index: int) -> int:
    """Where a P-space cell lies, for the warrior whose turn is at `head` of the queues."""
    job, arena = machine.job, machine.arena
    warrior = arena.seated[divide(head - arena.queue_start, arena.alive)[1]]
    cell = divide(index, job.pspace_size)[1]
    owner = warrior if cell == 0 else arena.pspace_owners[warrior]  # a PIN never shares the last result
    return int(pspace_start(job) + owner * job.pspace_size + cell)
