"""Builders of small worlds."""

import mars
from evolver.genome import Genome
from evolver.world.founding import new_world
from evolver.world.grid import NONE
from evolver.world.plan import make_plan

NANO = mars.Rules.named("nano")
IMP, SUICIDE = "mov.i 0, 1", "dat 0, 0"


def genome_of(source, rules=NANO):
    return Genome.of(mars.assemble(source, rules))


def small_world(preset, *changes, seed=1, founders=()):
    plan = make_plan(preset, "nano", seed, ["width=12", "height=12", "rounds=2", *changes])
    return new_world(plan, [mars.assemble(source, NANO) for source in founders])


def world_of(preset, *inhabitants, changes=()):
    """Nobody but these, each given as (cell, species, source), with 250 energy. Its books do not balance."""
    world = small_world(preset, *changes)
    creatures, islands = world.grid.creatures, world.grid.islands
    example = creatures[world.living[0]].copy()
    creatures["genotype"], islands["population"] = NONE, 0
    islands["population"][0] = len(inhabitants)
    for cell, species, source in inhabitants:
        creatures[cell] = example
        creatures["genotype"][cell] = world.genotypes.add(genome_of(source), (), "founder", 0)
        creatures["species"][cell], creatures["energy"][cell] = species, 250
        creatures["level"][cell] = species if preset == "ales" else 0
    return world


def run(world, ticks):
    for _ in range(ticks):
        world.step()
    return world
