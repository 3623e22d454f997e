"""Make a cell's stamp: one word with its form and its handlers' routes. Start at stamp_of()."""

import numpy as np
from numba import int64, uint64

from mars.engine.forms import ranks
from mars.engine.kernel.core import FORM_SHIFT, HANDLER_SETS, LIMITED, MELEE, ROUTE_BITS, ROUTES
from mars.engine.kernel.dispatch import HOT_FORMS, RANKED_ROUTES, ROUTE_BYTES
from mars.engine.kernel.primitives import Record, compiled, pointer

RANKS = np.array(ranks(HOT_FORMS), np.uint16)
HANDLERS_PER_SET = len(HOT_FORMS) + 1  # the last handler decodes any form


@compiled
def use_handlers(arena: Record, table: int) -> None:
    """Give the arena the handlers' table. Routes are offsets from just below the lowest handler."""
    addresses = pointer(table, int64)
    lowest = addresses[0]
    for index in range(HANDLER_SETS * HANDLERS_PER_SET):
        lowest = min(lowest, addresses[index])
    arena.handlers, arena.route_base = table, lowest - RANKED_ROUTES * ROUTE_BYTES


@compiled
def handler_address(arena: Record, handler_set: int, form: int) -> int:
    if arena.has_limits and handler_set != MELEE:
        handler_set += LIMITED
    return int(pointer(arena.handlers, int64)[handler_set * HANDLERS_PER_SET + RANKS[uint64(form)]])


@compiled
def stamp_of(arena: Record, form: int) -> int:
    """Forms that run alike share their routes, but not their stamps, because SEQ.I tells them apart."""
    stamp, rank = form << FORM_SHIFT, int64(RANKS[uint64(form)])
    for handler_set in range(ROUTES if arena.handlers else 0):
        route = (handler_address(arena, handler_set, form) - arena.route_base) // ROUTE_BYTES
        stamp |= (rank if rank < RANKED_ROUTES else route) << handler_set * ROUTE_BITS
    return stamp
