"""Keep all warriors' process queues interleaved in one buffer.

With n warriors alive, every n-th slot is one warrior's. So one slot's address, the `head`, gives the
next cell to run, whose turn it is, and the clock. A warrior's *span* is the bytes from its next slot
to its first free one. That changes only when a process starts or ends.
"""

from ctypes import sizeof

from numba import int64, uint32

from mars.engine import layout
from mars.engine.kernel.primitives import Record, address_of, compiled, divide, pointer

SLOT = 4  # bytes
QUEUES = sizeof(layout.Arena) // SLOT  # the first buffer, in an arena's words

queue_words = compiled(layout.queue_words)


@compiled
def queued(slot: int) -> int:
    return int(int64(pointer(slot, uint32)[0]))


@compiled
def put_queued(slot: int, pc: int) -> None:
    pointer(slot, uint32)[0] = pc


@compiled
def seat_at(arena: Record, slot: int) -> int:
    return divide((slot - arena.queue_start) // SLOT, arena.alive)[1]


@compiled
def first_buffer(arena: Record) -> int:
    return int(address_of(arena) + QUEUES * SLOT)


@compiled
def repack_queues(job: Record, arena: Record, kept: int) -> None:
    """Move the queues of the next `kept` warriors to the start of the other buffer."""
    start = first_buffer(arena)
    if arena.queue_start == start:
        start += queue_words(job.warriors, job.max_processes) * SLOT
    for _ in range(seat_at(arena, arena.head)):  # rotate the seats, so that seat 0 is next
        for seat in range(arena.alive - 1):
            arena.seated[seat], arena.seated[seat + 1] = arena.seated[seat + 1], arena.seated[seat]
            arena.spans[seat], arena.spans[seat + 1] = arena.spans[seat + 1], arena.spans[seat]
    for seat in range(kept):
        processes = divide(arena.spans[seat], arena.alive * SLOT)[0]
        for process in range(processes):
            pc = queued(arena.head + (seat + process * arena.alive) * SLOT)
            put_queued(start + (seat + process * kept) * SLOT, pc)
        arena.spans[seat] = processes * kept * SLOT
    arena.head = arena.queue_start = start
    arena.alive = kept
