"""Take turns until arena.stop or a warrior's death. Start at run_duel(), run_melee() or run_generic()."""

from numba import int64

from mars.engine.kernel.core import LIMITED, MELEE, SIDE_0, SIDE_1, Machine, get_form, get_route, machine_of
from mars.engine.kernel.dispatch import ANY_FORM, HOT_FORMS, HandlerSet, call_handler, chain_handlers
from mars.engine.kernel.history import awaits_first_hit, check_instruction
from mars.engine.kernel.primitives import Record, compiled, opaque, rarely
from mars.engine.kernel.queues import SLOT, put_queued, queued, seat_at
from mars.engine.kernel.recording import follow_turn
from mars.engine.kernel.semantics import Outcome, execute
from mars.engine.kernel.stamps import handler_address

State = tuple[int, ...]

MELEE_HANDLERS = 150  # melees are rare, and a full set would make compiling take half as long again
LIMITED_HANDLERS = 100  # limits are rare too


@compiled
def enqueue(machine: Machine, outcome: Outcome, head: int, span: int, alive: int) -> tuple[int, bool]:
    """Queue the processes that continue. Returns the new span, and whether the queue is now empty."""
    stride = alive * SLOT
    if not outcome.survives:
        return span - stride, rarely(span == stride)
    put_queued(head + span, outcome.successor)
    if not outcome.splits:
        return span, False
    put_queued(head + span + stride, outcome.source.read)  # past the end of a full queue, and so harmless
    return min(span + stride, machine.arena.full_span), False


@compiled
def take_turn(
    form: int, machine: Machine, pc: int, next_pc: int, next_set: int, head: int, span: int, alive: int
) -> tuple[bool, int, int]:
    """Play one turn. Returns whether the warrior died, the route at `next_pc`, and the new span."""
    # Read early, so that the next jump does not wait for this instruction's writes.
    route = get_route(machine, next_pc, next_set)
    outcome = execute(get_form(machine, pc) if form == ANY_FORM else form, machine, pc, head)
    span, died = enqueue(machine, outcome, head, span, alive)
    if outcome.copies_form and rarely(outcome.target.write == next_pc):
        route = get_route(machine, next_pc, next_set)
    return died, route, span


@compiled
def seat_of_side_0(arena: Record) -> int:
    """The seat of the duel's lower-numbered warrior, who uses side 0's handlers whoever starts."""
    return int(int64(arena.seated[0] > arena.seated[1]))


@compiled
def duel_step(form: int, handler_set: int, arena: Record, state: State) -> tuple[bool, int, State]:
    """Play one turn of a duel. `head` is side 0's slot, and advances only after side 1's turn."""
    head, pc_0, pc_1, span_0, span_1 = state
    side = handler_set % LIMITED
    machine, turn = machine_of(arena, handler_set >= LIMITED), head + side * SLOT
    if side == SIDE_0:
        died, route, span_0 = take_turn(form, machine, pc_0, pc_1, SIDE_1, turn, span_0, 2)
        pc_0 = queued(head + 2 * SLOT)
    else:
        died, route, span_1 = take_turn(form, machine, pc_1, pc_0, SIDE_0, turn, span_1, 2)
        head = opaque(head + 2 * SLOT)
        pc_1 = queued(head + SLOT)
    done = died or (side == SIDE_1 and rarely(head >= arena.stop))
    if done:
        arena.head, arena.died = head + (1 - side) * SLOT, died
        arena.side_spans[0], arena.side_spans[1] = span_0, span_1
    return done, route, (head, pc_0, pc_1, span_0, span_1)


@compiled
def melee_step(form: int, _set: int, arena: Record, state: State) -> tuple[bool, int, State]:
    pc, next_pc, head, seat, alive = state
    machine = machine_of(arena, False)
    span = arena.spans[seat]
    died, route, arena.spans[seat] = take_turn(form, machine, pc, next_pc, MELEE, head, span, alive)
    done = died or rarely(head + SLOT == arena.stop)
    if done:
        arena.head, arena.died = head + SLOT, died
    seat = 0 if seat + 1 == alive else seat + 1
    return done, route, (next_pc, queued(head + 2 * SLOT), head + SLOT, seat, alive)


# Each side has handlers of its own, so that the processor predicts each warrior's turns separately.
handler_table = chain_handlers(
    HandlerSet(duel_step, len(HOT_FORMS), followed_by=SIDE_1),
    HandlerSet(duel_step, len(HOT_FORMS), followed_by=SIDE_0),
    HandlerSet(melee_step, MELEE_HANDLERS, followed_by=MELEE),
    HandlerSet(duel_step, LIMITED_HANDLERS, followed_by=LIMITED + SIDE_1),
    HandlerSet(duel_step, LIMITED_HANDLERS, followed_by=LIMITED + SIDE_0),
)


@compiled
def run_handlers(machine: Machine, first_set: int, state: State) -> None:
    arena = machine.arena
    form = get_form(machine, queued(arena.head))
    call_handler(handler_address(arena, first_set, form), arena.route_base, arena, state)


@compiled
def run_duel(machine: Machine) -> None:
    """Play two or more turns of a duel. It ends after side 1's turn, which may be one before the stop."""
    arena = machine.arena
    arena.stop -= SLOT
    seat_0 = seat_of_side_0(arena)
    side = ((arena.head - arena.queue_start) // SLOT + seat_0) & 1  # seat_at() without its division
    head = arena.head - side * SLOT
    pc_0, pc_1 = queued(arena.head + side * SLOT), queued(head + SLOT)
    state = head, pc_0, pc_1, arena.spans[seat_0], arena.spans[1 - seat_0]
    run_handlers(machine, side, state)
    arena.spans[seat_0], arena.spans[1 - seat_0] = arena.side_spans[0], arena.side_spans[1]


@compiled
def run_melee(machine: Machine) -> None:
    arena = machine.arena
    head = arena.head
    state = queued(head), queued(head + SLOT), head, seat_at(arena, head), arena.alive
    run_handlers(machine, MELEE, state)


@compiled
def run_generic(job: Record, arena: Record, recording: bool) -> None:
    """Decodes each instruction as it runs, and so can serve traces, a lone warrior and limits in a melee."""
    machine = machine_of(arena, job.has_limits)
    alive, head, seat = arena.alive, arena.head, seat_at(arena, arena.head)
    died = False
    while not died and head < arena.stop:
        pc, span = queued(head), arena.spans[seat]
        form = get_form(machine, pc)
        if recording and awaits_first_hit(job, arena, arena.seated[seat]):
            check_instruction(machine, pc, form)
        outcome = execute(form, machine, pc, head)
        arena.spans[seat], died = enqueue(machine, outcome, head, span, alive)
        if recording:
            processes = 1 + (arena.spans[seat] - span) // (alive * SLOT)
            arena.died = died
            follow_turn(job, machine, arena.seated[seat], pc, form, outcome, processes)
        head += SLOT
        seat = 0 if seat + 1 == alive else seat + 1
    arena.head, arena.died = head, died
