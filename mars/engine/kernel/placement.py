"""Where the warriors lie in each round, and who starts: pMARS's series. Start at place()."""

from mars.engine.kernel.primitives import Record, compiled, divide
from mars.engine.seeds import next_seed as next_seed_in_python

REDRAWS = 20  # of one warrior's position, before going back to the warrior that it collides with
RESTARTS = 4  # times that we go back, before spreading the warriors out instead

next_seed = compiled(next_seed_in_python)


@compiled
def draw(arena: Record, choices: int) -> int:
    arena.seed = next_seed(arena.seed)
    return divide(arena.seed, choices)[1]


@compiled
def place(job: Record, arena: Record) -> None:
    """Set the positions and the first warrior for arena.round, and count that round."""
    arena.positions[0] = 0
    arena.first = divide(arena.round, job.warriors)[1]
    if job.warriors == 2:
        place_pair(job, arena)
    elif job.warriors > 2 and not scatter(job, arena):
        spread(job, arena)
    arena.round += 1


@compiled
def place_pair(job: Record, arena: Record) -> None:
    distances = job.core_size - 2 * job.min_distance + 1
    if job.permute:
        distance, arena.first = divide(deal_placement(job, arena, 2 * distances), 2)
    else:
        distance = divide(arena.seed, distances)[1]
    arena.positions[1] = job.min_distance + distance
    arena.seed = next_seed(arena.seed)


@compiled
def deal_placement(job: Record, arena: Record, placements: int) -> int:
    """Deal from a deck of all placements, which is filled again when it is empty."""
    if not arena.uses_pspace and not job.trace and divide(job.rounds, placements)[1] == 0:
        # The order cannot change the totals, and like rounds in a row suit the branch predictor.
        return divide(arena.round, placements)[1]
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
def scatter(job: Record, arena: Record) -> bool:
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
def spread(job: Record, arena: Record) -> None:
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
