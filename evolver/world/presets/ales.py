"""After "ALES: a platform for artificial life" (Daigle): a food chain that shares oxygen and nutrients."""

import numpy as np

from evolver.world.grid import (
    NONE,
    Grid,
    Records,
    below,
    chance,
    compiled,
    gain,
    move,
    spend,
    split,
    sunshine,
    turn_order,
)

SETTINGS = {
    "width": 48, "height": 48, "density": 0.4, "max_energy": 1000, "stay_cost": 1, "move_cost": 1,
    "split_cost": 10, "digestion": 0.6, "meet_chance": 0.05, "kin_lines": 1, "mutation_chance": 0.05,
    "death_chance": 0.0015, "sunlight": 11, "nutrients": 4, "oxygen": 20, "breath": 3, "choking_cost": 7,
    "appetite": 0.6, "ambush_chance": 0.1, "prey_each": 3, "grazer_share": 0.2, "hunter_share": 0.04,
    "algae_birth": 0.15, "grazer_birth": 0.15, "hunter_birth": 0.03,
}  # fmt: skip
LEVELS = ("algae", "grazers", "hunters")
ALGAE, GRAZER, HUNTER = range(3)
BODY = 4  # units of matter. It takes twice as much to split
THIN_AIR = 0.3  # of the full level: below it, animals choke
FAMINE = 0.05  # of the full level of nutrients: below it, algae wither
WITHERING_CHANCE = 0.05


def begin(grid: Grid) -> None:
    creatures, islands = grid.creatures, grid.islands
    islands["free_oxygen"] = islands["oxygen"] * islands["cells"]
    islands["free_nutrients"] = islands["nutrients"] * islands["cells"]
    creatures["level"], creatures["max_matter"] = creatures["species"], 2 * BODY
    creatures["matter"] = BODY * (creatures["genotype"] != NONE)


@compiled
def live(grid: Grid, tick: int) -> None:
    creatures, ground, islands, around, _, _ = grid
    numbers = np.zeros((len(islands), len(LEVELS)), np.int64)
    for cell in range(len(ground)):
        spot = ground[cell]
        numbers[spot["island"], creatures[cell]["level"]] += creatures[cell]["genotype"] != NONE
        if spot["nutrients"]:  # the remains of the dead dissolve
            islands[spot["island"]]["free_nutrients"] += spot["nutrients"]
            spot["nutrients"] = 0
    for cell in turn_order(creatures):
        creature, island = creatures[cell], islands[ground[cell]["island"]]
        spend(creature, island, island["stay_cost"])
        is_animal = creature["level"] != ALGAE
        fertility = _breathe(creature, island) if is_animal else _photosynthesise(creature, island)
        if is_animal:  # breeding slows as its kind grows numerous for its prey, and then stops
            home, level = ground[cell]["island"], creature["level"]
            fertility *= 1 - island["prey_each"] * numbers[home, level] / max(1, numbers[home, level - 1])
        heading = below(4)
        target = around[cell, heading]
        is_free = creatures[target]["genotype"] == NONE
        is_grown = creature["matter"] >= 2 * BODY and 2 * creature["energy"] > island["max_energy"]
        if is_free and is_grown and chance(fertility):
            split(creatures, cell, target, island, BODY, tick)
        elif is_animal:
            if creature["energy"] < island["appetite"] * island["max_energy"]:
                for turn in range(4):
                    side = around[cell, (heading + turn) % 4]
                    other = creatures[side]
                    if other["genotype"] != NONE and other["level"] == creature["level"] - 1:
                        creature["facing"] = side
            if creature["facing"] != NONE:
                continue
            if is_free:
                spend(creature, island, island["move_cost"])
                move(creatures, cell, target)
            elif creatures[target]["level"] == creature["level"] and chance(island["meet_chance"]):
                creature["facing"] = target


@compiled
def _oxygen_level(island: Records) -> float:
    return float(island["free_oxygen"] / max(1, island["oxygen"] * island["cells"]))


@compiled
def _photosynthesise(alga: Records, island: Records) -> float:
    """Gives its chance to breed, which follows the nutrients."""
    light = sunshine(island)
    gain(alga, island, light)
    if light and island["spent_air"] and not chance(_oxygen_level(island)):
        island["spent_air"] -= 1
        island["free_oxygen"] += 1
    if alga["matter"] < alga["max_matter"] and island["free_nutrients"]:
        island["free_nutrients"] -= 1
        alga["matter"] += 1
    level = island["free_nutrients"] / max(1, island["nutrients"] * island["cells"])
    if level < FAMINE and chance(WITHERING_CHANCE):
        spend(alga, island, alga["energy"])
    return float(island["algae_birth"] * level)


@compiled
def _breathe(animal: Records, island: Records) -> float:
    """Gives its chance to breed, which follows the oxygen."""
    level = _oxygen_level(island)
    if chance(level):
        breath = min(island["breath"], island["free_oxygen"])
        island["free_oxygen"] -= breath
        island["spent_air"] += breath
    if level < THIN_AIR:
        spend(animal, island, int(island["choking_cost"] * (1 - level / THIN_AIR)))
    return float(level * (island["grazer_birth"] if animal["level"] == GRAZER else island["hunter_birth"]))
