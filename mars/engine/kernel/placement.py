"""Choose each round's positions and starting warrior, exactly as pMARS does. Start at place()."""

from numba import uint32

from mars.engine.kernel.primitives import BLOCK_BYTES, Record, compiled, divide, fill_block, pointer
from mars.engine.layout import Arena
from mars.engine.seeds import next_seed as next_seed_in_python

REDRAWS = 20  # of one warrior's position, before going back to the warrior that it collides with
RESTARTS = 4  # times that we go back, before spreading the warriors out instead
MAX_PLACEMENTS_PER_ROUND = 16  # with more placements for each round, sorting gains nothing
ROUNDS_SORTED_AT_ONCE = 1 << 16  # few enough to draw in a millisecond
TIMES_DRAWN = Arena.times_drawn.offset // 4

next_seed = compiled(next_seed_in_python)


@compiled
def draw(arena: Record, choices: int) -> int:
    arena.seed = next_seed(arena.seed)
    return divide(arena.seed, choices)[1]


@compiled
def place(job: Record, arena: Record) -> None:
    """Set the positions and the first warrior for arena.round, and count that round."""
    arena.positions[0] = 0
    if job.warriors == 2:
        place_pair(job, arena)
    else:
        arena.first = divide(arena.round, job.warriors)[1]
        if job.warriors > 2 and not draw_positions(job, arena):
            spread_out(job, arena)
    arena.round += 1


@compiled
def place_pair(job: Record, arena: Record) -> None:
    """Place two warriors. A placement is numbered 2 * (distance - min_distance) + the starting warrior.

    Without P-space the order of rounds cannot change the totals. Sorted, they suit the branch predictor,
    and a placement's repeats follow one another.
    """
    placements = 2 * (job.core_size - 2 * job.min_distance + 1)
    if arena.uses_pspace or job.in_order or job.rounds * MAX_PLACEMENTS_PER_ROUND < placements:
        placement = draw_placement(job, arena, placements, arena.round)
    elif job.permute and divide(job.rounds, placements)[1] == 0:
        placement = divide(arena.round, divide(job.rounds, placements)[0])[0]
    else:
        placement = next_sorted_placement(job, arena, placements)
    arena.positions[1], arena.first = job.min_distance + placement // 2, placement % 2


@compiled
def next_sorted_placement(job: Record, arena: Record, placements: int) -> int:
    """Draw many rounds' placements at once, and give them out from the lowest up."""
    if arena.round % ROUNDS_SORTED_AT_ONCE == 0:
        for placement in range(0, placements, BLOCK_BYTES // 4):
            fill_block(pointer(arena, uint32), TIMES_DRAWN + placement, 0, 0)
        for round_index in range(arena.round, min(arena.round + ROUNDS_SORTED_AT_ONCE, job.rounds)):
            arena.times_drawn[draw_placement(job, arena, placements, round_index)] += 1
        arena.lowest_drawn = 0
    while arena.times_drawn[arena.lowest_drawn] == 0:
        arena.lowest_drawn += 1
    arena.times_drawn[arena.lowest_drawn] -= 1
    return int(arena.lowest_drawn)


@compiled
def draw_placement(job: Record, arena: Record, placements: int, round_index: int) -> int:
    if job.permute:
        placement = deal_placement(arena, placements)
    else:
        placement = 2 * divide(arena.seed, placements // 2)[1] + round_index % 2
    arena.seed = next_seed(arena.seed)
    return placement


@compiled
def deal_placement(arena: Record, placements: int) -> int:
    """Deal from a deck of all placements, which is filled again when it is empty."""
    if arena.unused_placements == 0:
        for placement in range(placements):
            arena.placements[placement] = placement
        arena.unused_placements = placements
    index = divide(arena.seed, arena.unused_placements)[1]
    dealt = arena.placements[index]
    arena.unused_placements -= 1
    arena.placements[index] = arena.placements[arena.unused_placements]
    return int(dealt)


@compiled
def draw_positions(job: Record, arena: Record) -> bool:
    """Draw positions until none is too near another. Gives up in a crowded core."""
    warrior, redraws, restarts = 1, REDRAWS, RESTARTS
    while warrior < job.warriors:
        position = job.min_distance + draw(arena, job.core_size - 2 * job.min_distance + 1)
        arena.positions[warrior] = position
        neighbour = 1
        while abs(position - arena.positions[neighbour]) >= job.min_distance:
            neighbour += 1
        if neighbour == warrior:
            warrior += 1
        elif restarts == 0:
            return False
        elif redraws == 0:
            warrior, redraws, restarts = neighbour, REDRAWS, restarts - 1
        else:
            redraws -= 1
    return True


@compiled
def spread_out(job: Record, arena: Record) -> None:
    """Share out the spare cells at random between evenly spaced warriors, then shuffle them."""
    positions = arena.positions
    for warrior in range(1, job.warriors):
        slack = draw(arena, job.core_size - job.warriors * job.min_distance + 1)
        slot = warrior
        while slot > 1 and positions[slot - 1] >= slack:
            positions[slot] = positions[slot - 1]
            slot -= 1
        positions[slot] = slack
    for warrior in range(1, job.warriors):
        positions[warrior] += warrior * job.min_distance
    for warrior in range(1, job.warriors):
        other = warrior + draw(arena, job.warriors - warrior)
        positions[warrior], positions[other] = positions[other], positions[warrior]
