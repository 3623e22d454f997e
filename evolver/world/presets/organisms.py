"""After "Organisms II" (Ayzenshtat, Ungewitter and Zheng): foragers whose thresholds evolve and learn."""

import numpy as np

from evolver.world.grid import (
    NONE,
    Grid,
    Records,
    are_kin,
    below,
    chance,
    compiled,
    move,
    spend,
    split,
    turn_order,
)

# The paper's v, u, M and K, and one of its pairs of p and q.
SETTINGS = {
    "width": 64, "height": 64, "density": 0.1, "max_energy": 500, "stay_cost": 1, "move_cost": 10,
    "split_cost": 10, "digestion": 0.5, "meet_chance": 1, "kin_lines": 0, "mutation_chance": 0.1,
    "death_chance": 0, "food_chance": 0.01, "doubling_chance": 0.02, "food_energy": 100, "max_food": 57,
    "threshold_step": 0.02, "learning_step": 0.01, "signal_chance": 1,
}  # fmt: skip
FIRST_THRESHOLD, LEAST_TO_BREED, MOST_TO_BREED = 0.5, 0.2, 0.95
MANY = 3  # of four neighbours


def begin(grid: Grid) -> None:
    grid.creatures["move_threshold"] = grid.creatures["breed_threshold"] = FIRST_THRESHOLD


@compiled
def live(grid: Grid, tick: int) -> None:
    _grow_food(grid)
    creatures, ground, islands, around, _, code = grid
    for cell in turn_order(creatures):
        creature, here = creatures[cell], ground[cell]
        island = islands[here["island"]]
        if here["food"] and creature["energy"] + island["food_energy"] <= island["max_energy"]:
            here["food"] -= 1
            creature["energy"] += island["food_energy"]

        free = food = stranger = kin = NONE
        crowd = plenty = 0
        for turn in range(3, -1, -1):  # its own heading comes last, and so counts most
            side = around[cell, (creature["heading"] + turn) % 4]
            plenty += ground[side]["food"] > 0
            if creatures[side]["genotype"] == NONE:
                free, food = side, side if ground[side]["food"] else food
            elif are_kin(creature, creatures[side], code, island["kin_lines"]):
                crowd, kin = crowd + 1, side
            else:
                crowd, stranger = crowd + 1, side
        lesson = island["learning_step"] * (int(crowd >= MANY) - int(plenty >= MANY))
        _shift_thresholds(creature, lesson, lesson)

        target = NONE
        if stranger != NONE and chance(island["meet_chance"]):
            creature["facing"] = stranger
        elif free != NONE and creature["energy"] > creature["breed_threshold"] * island["max_energy"]:
            nest, step = free if food == NONE else food, island["threshold_step"]
            split(creatures, cell, nest, island, 0, tick)
            _shift_thresholds(creatures[nest], step * (below(3) - 1), step * (below(3) - 1))
            continue
        elif not here["food"] and creature["energy"] > island["move_cost"]:
            target = food
            if target == NONE and kin != NONE and chance(island["signal_chance"]):
                target = _signalled_step(grid, cell, kin)
                island["signals"] += target != NONE
            if target == NONE and not chance(creature["move_threshold"]):
                target = free
        spend(creature, island, island["stay_cost"] if target == NONE else island["move_cost"])
        if target != NONE:
            move(creatures, cell, target)


@compiled
def _grow_food(grid: Grid) -> None:
    """Only where nobody stands. Each unit doubles by itself."""
    creatures, ground = grid.creatures, grid.ground
    for island in grid.islands:
        blowing_in = island["food_chance"] * island["food_percent"] / 100
        for cell in range(island["first"], island["first"] + island["cells"]):
            units = ground[cell]["food"]
            if creatures[cell]["genotype"] != NONE or units >= island["max_food"]:
                continue
            grown = np.random.binomial(units, island["doubling_chance"]) if units else int(chance(blowing_in))
            grown = min(grown, island["max_food"] - units)
            ground[cell]["food"] += grown
            island["energy_in"] += grown * island["food_energy"]


@compiled
def _signalled_step(grid: Grid, cell: int, kin: int) -> int:
    """The free cell that leads towards food which the neighbour `kin` sees, or NONE."""
    creatures, ground, around = grid.creatures, grid.ground, grid.around
    for direction in range(4):
        seen, step = around[kin, direction], around[cell, direction]
        if step == kin:  # the food would be behind it: go round
            step = around[cell, (direction + 1) % 4]
        if ground[seen]["food"] and creatures[seen]["genotype"] == creatures[step]["genotype"] == NONE:
            return int(step)
    return NONE


@compiled
def _shift_thresholds(creature: Records, moving: float, breeding: float) -> None:
    creature["move_threshold"] = min(max(creature["move_threshold"] + moving, 0.0), 1.0)
    shifted = creature["breed_threshold"] + breeding
    creature["breed_threshold"] = min(max(shifted, LEAST_TO_BREED), MOST_TO_BREED)
