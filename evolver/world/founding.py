"""Put the first creatures in a world. Start at new_world()."""

from collections.abc import Sequence

import numpy as np

import mars
from evolver.genome import Genome
from evolver.world.engine import World, WorldState, cells_of
from evolver.world.grid import NONE, Records, resolve_battles
from evolver.world.plan import make_plan
from evolver.world.presets import PRESETS
from evolver.world.settings import MAX_SPECIES, Plan, WorldError

NAME_LENGTH = 40


def new_world(
    plan: Plan,
    founders: Sequence[mars.Warrior] = (),
    opponents: Sequence[Genome] = (),
    threads: int | None = 1,
) -> World:
    """Each founder begins a species, except in a food chain, where every level draws on all of them.

    Without founders, creatures begin as random code, or as the preset's ancestor.
    """
    preset = PRESETS[plan.preset]
    species = list(preset.species)
    if founders and not preset.has_levels:
        if len(founders) > MAX_SPECIES:
            raise WorldError(f"a world takes at most {MAX_SPECIES} founders, not {len(founders)}")
        # The number tells namesakes apart, and keeps a spreadsheet from reading a name as a formula.
        names = (mars.printable(founder.name)[:NAME_LENGTH] for founder in founders)
        species = [f"{number}. {name}" for number, name in enumerate(names, 1)]
    genomes = [Genome.of(founder) for founder in founders or _ancestors(plan)]
    world = World(WorldState(plan, species, genomes, list(opponents)), threads)
    for island in world.grid.islands:
        _populate(world, island)
    preset.begin(world.grid)
    world.grid.islands[0]["energy_in"], world.grid.islands[0]["matter_in"] = world.energy(), world.matter()
    return world


def warm_up(preset: str) -> None:
    """Load or compile all that a tick runs, so that compiling does not count as the world's time."""
    mars.warm_up()
    world = new_world(make_plan(preset, changes=["width=3", "height=3"]))
    world.genotypes.styles(world.grid.creatures["genotype"][world.living])
    world.step()
    resolve_battles(world.grid, np.zeros((0, 2), np.int64), np.zeros(0, np.int64))


def _ancestors(plan: Plan) -> list[mars.Warrior]:
    source = PRESETS[plan.preset].ancestor
    try:
        return [mars.assemble(source, plan.rules)] if source else []
    except mars.AssemblyError:
        raise WorldError(
            "the ancestor does not assemble under these rules. Give a replicator as the founder"
        ) from None


def _populate(world: World, island: Records) -> None:
    kinds, cells, rng = len(world.state.species), int(island["cells"]), world.rng
    if kinds > cells:
        raise WorldError(f"width and height give {cells} cells, too few for {kinds} species")
    count = max(kinds, round(island["density"] * cells))
    if world.preset.has_levels:
        grazers, hunters = (int(count * island[share]) for share in ("grazer_share", "hunter_share"))
        members = [0] * (count - grazers - hunters) + [1] * grazers + [2] * hunters
    else:
        members = [index % kinds for index in range(count)]
    creatures = world.grid.creatures[cells_of(island)]
    for cell, species in zip(rng.sample(range(cells), count), members, strict=True):
        creature = creatures[cell]
        creature["genotype"], creature["species"] = _first_genotype(world, species), species
        creature["energy"] = (island["max_energy"] + 1) // 2
        creature["heading"], creature["facing"] = rng.randrange(4), NONE
    island["population"] = count


def _first_genotype(world: World, species: int) -> int:
    founders, genotypes = world.state.founders, world.genotypes
    if not founders:
        return genotypes.add(genotypes.pool.genome(world.rng), (), "random_code", 0)
    genome = world.rng.choice(founders) if world.preset.has_levels else founders[species]
    slot = genotypes.add(genome, (), "founder", 0)
    if world.preset.ancestor and not genotypes.traits[slot]["gestation"]:
        name = world.state.species[species]
        raise WorldError(f"the founder {name!r} cannot breed here: it starts no copy of itself with SPL")
    return slot
