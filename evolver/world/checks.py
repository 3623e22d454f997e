"""Check that the parts of a saved world agree. Compiled code indexes arrays with them, and checks nothing."""

from dataclasses import astuple

import numpy as np

from evolver.genome import Genome
from evolver.saved import require, require_counts, require_genomes, require_not_negative
from evolver.world import census
from evolver.world.engine import CONTROL_LIMITS, World
from evolver.world.grid import MISCOPIED, NONE, Records
from evolver.world.settings import MAX_SPECIES, IslandSettings
from mars.analysis.styles import STYLES

MOST = 2**61  # of any amount


def check_state(world: World, genotypes: list[tuple[int, Genome, int]]) -> None:
    """Raises DamageError. `genotypes` are the slots, genomes and ids that are about to be placed."""
    state, kinds = world.state, len(world.state.species)
    require(kinds == len(world.preset.species) or not world.preset.has_levels, "a level has no species")
    require(1 <= kinds <= MAX_SPECIES, f"it has {kinds} species")
    counts = [state.tick, state.census_bytes, *astuple(state.work), *astuple(state.picking_work)]
    require_counts([*counts, *(point.tick for point in state.history)], "a count")
    require(state.lineage.is_consistent, "its lineage is inconsistent")
    slots, genomes = {slot for slot, _, _ in genotypes}, {genome for _, genome, _ in genotypes}
    require(len(slots) == len(genomes) == len(genotypes), "a genotype is listed twice")
    require(all(0 <= slot < len(world.genotypes.traits) for slot in slots), "a genotype has no slot")
    require(all(number in state.lineage.births for _, _, number in genotypes), "a genotype has no birth")
    champions = [champion.genome for champion in state.champions]
    require_genomes([*genomes, *state.founders, *state.opponents, *champions], world.rules)
    for champion in state.champions:
        is_known = 0 <= champion.species < kinds and 0 <= champion.style < len(STYLES)
        require(is_known and champion.ancestors, "a champion has no species, style or birth")
    _check_history(world)


def _check_history(world: World) -> None:
    legends = census.legends(world)
    curves = {f"{what} by {by}": len(legends[by]) for what in census.MEASURES for by in ("species", "style")}
    curves["resources"] = len(legends["resources"])
    for point in world.state.history:
        require_not_negative(
            [value for values in point.plots.values() for value in values], "a plotted value"
        )
        found = {title: len(values) for title, values in point.plots.items()}
        require(found == curves | {name: 1 for name in census.MEANS if name in found}, "a plot is incomplete")


def check_arrays(world: World, creatures: Records, ground: Records, islands: Records) -> None:
    """Raises DamageError unless these can replace the arrays of `world`, which has its genotypes."""
    layout = [*IslandSettings.model_fields, "first", "cells"]
    is_laid_out = all(np.array_equal(islands[name], world.grid.islands[name]) for name in layout)
    is_laid_out &= np.array_equal(ground["island"], world.grid.ground["island"])
    require(is_laid_out, "its islands differ from its settings")
    ranges = {
        "genotype": (NONE, MOST),
        "species": (0, len(world.state.species) - 1),
        "level": (0, len(world.state.species) - 1 if world.preset.has_levels else 0),
        "heading": (0, 3),
        "facing": (NONE, len(creatures) - 1),
        "novelty": (0, MISCOPIED),
        "move_threshold": (0, 1),
        "breed_threshold": (0, 1),
        "food_percent": (0, CONTROL_LIMITS["food"]),
        "matter_in": (-MOST, MOST),
    }
    for array in (creatures, ground, islands):
        for name in array.dtype.names:
            # Sums over all cells must fit 64 bits too.
            low, high = ranges.get(name, (0, MOST // len(array)))
            require(
                ((low <= array[name]) & (array[name] <= high)).all(), f"a value of {name} is out of range"
            )
    is_taken = creatures["genotype"] != NONE
    slots = set(creatures["genotype"][is_taken].tolist())
    require(slots <= world.genotypes.genomes.keys(), "a creature has no code")
    counted = np.bincount(ground["island"][is_taken], minlength=len(islands))
    require(np.array_equal(counted, islands["population"]), "its population differs from its creatures")
