"""See, before a round ends, that everyone who is alive will survive it."""

from mars.engine.kernel.core import Machine, get_form, increment
from mars.engine.kernel.dispatch import form_of
from mars.engine.kernel.primitives import Record, compiled
from mars.engine.kernel.recording import opcode_set
from mars.engine.kernel.semantics import split_form

DEADLY = opcode_set("DAT DIV MOD")
MIN_TURNS_BETWEEN_LOOKS = 400  # looking more often cost more than it saved


@compiled
def turns_to_next_look(job: Record, turns_left: int) -> int:
    return int(min(turns_left, MIN_TURNS_BETWEEN_LOOKS + job.core_size // 4))


@compiled
def nobody_can_die(machine: Machine, turns_left: int) -> bool:
    arena = machine.arena
    shortest_tail = arena.tails[0]
    for seat in range(1, arena.alive):
        shortest_tail = min(shortest_tail, arena.tails[seat])
    if shortest_tail >= arena.head + turns_left + arena.alive:
        return True  # each warrior has a process whose turn never comes
    # Instructions are only ever copied, so a core without deadly ones stays so.
    address = arena.deadly_cell
    for _ in range(machine.size):
        if 1 << split_form(form_of(get_form(machine, address)))[0] & DEADLY:
            arena.deadly_cell = address
            return False
        address = increment(machine, address)
    return True
