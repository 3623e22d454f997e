"""See, before a round ends, that everyone who is alive will survive it."""

import numpy as np
from numba import uint64

from mars.engine.kernel.core import Machine, get_form, increment
from mars.engine.kernel.dispatch import FORMS
from mars.engine.kernel.primitives import Record, compiled
from mars.instruction import Opcode, split_form

DEADLY = np.array([split_form(form)[0] in (Opcode.DAT, Opcode.DIV, Opcode.MOD) for form in FORMS.tolist()])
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
        if DEADLY[uint64(get_form(machine, address))]:
            arena.deadly_cell = address
            return False
        address = increment(machine, address)
    return True
