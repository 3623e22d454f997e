"""End a round early when no living warrior can die any more. Start at nobody_can_die()."""

import numpy as np
from numba import uint64

from mars.engine.kernel.core import Machine, get_form
from mars.engine.kernel.primitives import Record, compiled
from mars.engine.kernel.queues import SLOT
from mars.instruction import FORM_COUNT, Opcode, split_form

DEADLY = np.array([split_form(form)[0] in (Opcode.DAT, Opcode.DIV, Opcode.MOD) for form in range(FORM_COUNT)])
TURNS_BETWEEN_CHECKS = 400  # more frequent checks cost more than they save
MIN_TURNS_BETWEEN_CHECKS = 16  # or a warrior that keeps losing processes is checked every turn


@compiled
def turns_at_risk(arena: Record, turns_left: int) -> int:
    """Turns until every warrior has more processes than turns left, if the queues keep their lengths."""
    shortest_span = arena.spans[0]
    for seat in range(1, arena.alive):
        shortest_span = min(shortest_span, arena.spans[seat])
    return int(turns_left + arena.alive - shortest_span // SLOT)


@compiled
def turns_to_tie_check(job: Record, arena: Record, turns_left: int) -> int:
    """Turns until the next call of nobody_can_die(): a fixed interval, or sooner if it may succeed."""
    at_risk = max(turns_at_risk(arena, turns_left), MIN_TURNS_BETWEEN_CHECKS)
    return int(min(turns_left, at_risk, TURNS_BETWEEN_CHECKS + job.core_size // 4))


@compiled
def nobody_can_die(machine: Machine, turns_left: int) -> bool:
    arena = machine.arena
    if turns_at_risk(arena, turns_left) <= 0:
        return True
    # Instructions are only ever copied, so a core without DAT, DIV or MOD never gains one.
    address = arena.deadly_cell
    for _ in range(machine.size):
        if DEADLY[uint64(get_form(machine, address))]:
            arena.deadly_cell = address
            return False
        address = 0 if address + 1 == machine.size else address + 1
    return True
