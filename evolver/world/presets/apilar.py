"""After "Apilar: An Alife System": creatures breed by running their own code, on local resources."""

from evolver.world.grid import (
    AS_WRITTEN,
    FAITHFUL,
    NONE,
    Grid,
    below,
    chance,
    compiled,
    gain,
    spend,
    split,
    sunshine,
    turn_order,
)

SETTINGS = {
    "width": 64, "height": 64, "max_energy": 100, "stay_cost": 1, "split_cost": 10, "digestion": 0.5,
    "meet_chance": 0.05, "kin_lines": 0, "mutation_chance": 0.1, "death_chance": 0.03,
    "sunlight": 3, "nutrients": 16, "turns_per_tick": 2,
}  # fmt: skip

# Like the paper's first replicator, it copies more than twice its length.
ANCESTOR = """
;name Ancestor
nest    equ     count+CORESIZE/2        ; an empty cell, which serves as the pointer to the copy
count   mov.ab  #12, #0
copy    mov.i   <count, <nest
        jmn.b   copy, count
        spl     @nest
        jmp     count
"""


def begin(grid: Grid) -> None:
    grid.ground["nutrients"] = grid.islands["nutrients"][grid.ground["island"]]


@compiled
def live(grid: Grid, tick: int) -> None:
    creatures, ground, islands, around, traits, _ = grid
    for cell in turn_order(creatures):
        creature, island = creatures[cell], islands[ground[cell]["island"]]
        own, target = traits[creature["genotype"]], around[cell, below(4)]
        spend(creature, island, island["stay_cost"])
        gain(creature, island, sunshine(island))
        if chance(island["meet_chance"]):
            creature["facing"] = target

        # A unit of matter for each line: its own, and those of the child to come.
        creature["max_matter"] = own["length"] + own["child_length"]
        soil = ground[cell if ground[cell]["nutrients"] else target]
        if creature["matter"] < creature["max_matter"] and soil["nutrients"]:
            soil["nutrients"] -= 1
            creature["matter"] += 1

        creature["progress"] += island["turns_per_tick"]
        is_grown = creature["matter"] >= creature["max_matter"] and creature["energy"] > island["split_cost"]
        if own["gestation"] and creature["progress"] >= own["gestation"] and is_grown:
            creature["progress"] %= own["gestation"]  # a copy that finds its place taken has to be made again
            if creatures[target]["genotype"] == NONE:
                split(creatures, cell, target, island, own["child_length"], tick)
                child = creatures[target]
                if child["novelty"] == FAITHFUL and not own["breeds_true"]:
                    child["novelty"] = AS_WRITTEN
