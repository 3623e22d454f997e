"""Read and write the core's cells and P-space, and do arithmetic on addresses.

A field is stored as the address that it points to: its value plus its own cell's address. Finding an
operand then needs no addition. Copying a field needs one instead, but the next turn seldom waits for that.
"""

from typing import NamedTuple

from numba import boolean, int64, uint16, uint32, uint64

from mars.engine import layout
from mars.engine.kernel.primitives import (
    BLOCK_BYTES,
    Pointer,
    Record,
    add_with_carry,
    compiled,
    divide,
    fill_block,
    inlined,
    opaque,
    pointer,
    subtract_with_borrow,
)
from mars.engine.kernel.queues import seat_at

# Where things lie in an arena's words.
A = layout.Arena.fields.offset // 4
B = A + 1
STAMPS = layout.Arena.stamps.offset // 4

# A stamp holds a route for each set of handlers, and above them the form.
ROUTES = 3
SIDE_0, SIDE_1, MELEE = range(ROUTES)
ROUTE_BITS = 16
FORM_SHIFT = ROUTES * ROUTE_BITS
# Under read or write limits, two further sets take the place of the duel's.
LIMITED = ROUTES
HANDLER_SETS = LIMITED + 2

BOTH_FIELDS = 1 << 32 | 1

READ_LIMIT, WRITE_LIMIT = range(2)


class Machine(NamedTuple):
    """What executing an instruction needs. It is a tuple, so that its parts stay in registers."""

    arena: Record
    words: Pointer
    size: int
    has_limits: bool  # a constant in handlers, so that those without limits do no folding


@inlined  # returning a tuple would copy the records in it
def machine_of(arena: Record, has_limits: bool) -> Machine:
    return Machine(arena, pointer(arena, uint32), arena.core_size, boolean(has_limits))


@compiled
def get_stamp(machine: Machine, address: int) -> int:
    return int(machine.arena.stamps[uint64(address)])


@compiled
def put_stamp(machine: Machine, address: int, stamp: int) -> None:
    machine.arena.stamps[uint64(address)] = stamp


@compiled
def get_form(machine: Machine, address: int) -> int:
    return get_stamp(machine, address) >> FORM_SHIFT


@compiled
def get_route(machine: Machine, address: int, handler_set: int) -> int:
    """Read one route from a cell's stamp. This assumes little-endian, as all chaining processors are."""
    return int(opaque(int64(pointer(machine.arena, uint16)[2 * STAMPS + 4 * address + handler_set])))


@compiled
def get(machine: Machine, address: int, part: int) -> int:
    return int(int64(machine.words[part + 2 * address]))


@compiled
def put(machine: Machine, address: int, part: int, field: int) -> None:
    machine.words[part + 2 * address] = field


@compiled
def get_value(machine: Machine, address: int, part: int) -> int:
    return subtract(machine, get(machine, address, part), address)


@compiled
def put_value(machine: Machine, address: int, part: int, value: int) -> None:
    put(machine, address, part, add(machine, address, value))


@compiled
def clear(machine: Machine) -> None:
    """Give every cell the empty stamp and fields of 0. A few cells past the core get them too."""
    cells, stamp = pointer(machine.arena, int64), machine.arena.empty_stamp
    for address in range(0, machine.size, BLOCK_BYTES // 8):
        fill_block(cells, STAMPS // 2 + address, stamp, 0)
        fill_block(cells, A // 2 + address, address * BOTH_FIELDS, BOTH_FIELDS)


@compiled
def add(machine: Machine, x: int, y: int) -> int:
    """x + y modulo the core size. `y` is usually loaded last, so both candidates add it in one step."""
    excess, wraps = add_with_carry(x - machine.size, y)
    return int(int64(excess)) if wraps else x + y


@compiled
def subtract(machine: Machine, x: int, y: int) -> int:
    difference, wraps = subtract_with_borrow(x, y)
    return int(int64(uint32(difference + machine.size) if wraps else difference))


@compiled
def relocate(machine: Machine, field: int, origin: int, destination: int) -> int:
    """Convert a stored field of the cell `origin`, so that it has the same value in `destination`."""
    return add(machine, field, subtract(machine, destination, origin))


@compiled
def wrap(machine: Machine, x: int) -> int:
    """x modulo the core size, for -size <= x < 2 * size. A lookup: shorter than add(), more latency."""
    return int(int64(machine.arena.wrapped[uint64(layout.CELLS + x)]))


@compiled
def set_size(arena: Record, size: int) -> None:
    arena.core_size = size
    for start in (-size, 0, size):
        for x in range(size):
            arena.wrapped[uint64(layout.CELLS + start + x)] = x


@compiled
def set_limit(arena: Record, which: int, limit: int) -> None:
    """Fill the table that fold() reads. The limit divides the core size."""
    size = arena.core_size
    for distance in range(size):
        offset = divide(distance, limit)[1]
        folded = offset if offset <= limit // 2 else offset + size - limit
        for start in (-size, 0):
            pointer(arena, uint16)[arena.fold_tables[which] + start + distance] = folded


@compiled
def fold(machine: Machine, pc: int, address: int, which: int) -> int:
    """Apply a read or write limit: bring an address to within half the limit of the executing cell."""
    if not machine.has_limits:
        return address
    arena = machine.arena
    return add(machine, pc, int64(pointer(arena, uint16)[arena.fold_tables[which] - pc + address]))


@compiled
def pspace_word(machine: Machine, head: int, index: int) -> int:
    """Where a P-space cell lies, for the warrior whose turn is at `head` of the queues."""
    arena = machine.arena
    return warrior_pspace_word(arena, arena.seated[seat_at(arena, head)], divide(index, arena.pspace_size)[1])


@compiled
def warrior_pspace_word(arena: Record, warrior: int, cell: int) -> int:
    owner = warrior if cell == 0 else arena.pspace_owners[warrior]  # a PIN never shares the last result
    return int(arena.pspace_start + owner * arena.pspace_size + cell)
