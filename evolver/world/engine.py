"""One world and its tick. Start at World.step(); founding.py makes a new world, storage.py a saved one."""

import time
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

import numpy as np

from evolver.genome import Genome
from evolver.genome.lineage import Birth, Lineage
from evolver.search.arena import LOSSES, WINS, Arena, Work
from evolver.world import grid as steps
from evolver.world.genotypes import Genotypes
from evolver.world.grid import NONE, Records
from evolver.world.presets import PRESETS
from evolver.world.settings import Plan, WorldError

CONTROL_LIMITS = {"food": 200, "oxygen": 100, "nutrients": 100}  # percent of what the plan began with


class WorldChampion(NamedTuple):
    genome: Genome
    score: float
    species: int
    style: int
    ancestors: list[Birth]
    """Itself and its ancestors, nearest first. A generation here is a tick."""


class CensusPoint(NamedTuple):
    """One census on the plots: the values of each plot's curves."""

    generation: int
    """The number of the census."""
    tick: int
    plots: dict[str, list[float]]


@dataclass
class WorldState:
    """All of a world's state that is not an array. The names of its fields are the saved format."""

    plan: Plan
    species: list[str]
    founders: list[Genome] = field(default_factory=list)
    opponents: list[Genome] = field(default_factory=list)
    """Champions are picked by their score against these. No creature ever meets them."""
    tick: int = 0
    seconds: float = 0.0
    work: Work = field(default_factory=Work)
    picking_work: Work = field(default_factory=Work)
    lineage: Lineage = field(default_factory=Lineage)
    champions: list[WorldChampion] = field(default_factory=list)
    history: list[CensusPoint] = field(default_factory=list)
    census_bytes: int = 0
    """How much of census.csv belongs to this state."""


class World:
    def __init__(self, state: WorldState, threads: int | None = 1) -> None:
        self.state, self.plan = state, state.plan
        self.preset, self.rules = PRESETS[self.plan.preset], self.plan.rules
        self.rng = Random(self.plan.seed)
        self.genotypes = Genotypes(self.rules, self.plan.cells, bool(self.preset.ancestor), state.lineage)
        self.grid = steps.new_grid(self.plan.islands, self.genotypes.traits, self.genotypes.roster.code)
        self.arena = Arena(self.rules, threads=threads, work=state.work, formula=self.plan.formula)

    @property
    def population(self) -> int:
        return int(self.grid.islands["population"].sum())

    @property
    def living(self) -> Records:
        """The occupied cells."""
        return np.flatnonzero(self.grid.creatures["genotype"] != NONE)

    @property
    def controls(self) -> list[str]:
        """What adjust() can change here. Where no food blows in, sunlight is the food."""
        return [name for name in CONTROL_LIMITS if name == "food" or name in self.preset.resources]

    def step(self) -> None:
        """Everyone acts, the starved die, the newborn get their code, and strangers fight."""
        began = time.perf_counter()
        self.state.tick += 1
        creatures, tick = self.grid.creatures, self.state.tick
        steps.reseed(self.rng.getrandbits(32))
        self.preset.live(self.grid, tick)
        self.genotypes.assign_genotypes(creatures, steps.remove_dead(self.grid), tick, self.rng)
        self._fight(steps.pair_fighters(self.grid))
        if len(self.plan.islands) > 1:
            self._migrate()
        self.state.seconds += time.perf_counter() - began

    def _fight(self, cells: Records) -> None:
        if len(cells):
            pairs = self.grid.creatures["genotype"][cells]
            results = self.arena.duel(self.genotypes.roster, pairs, self.plan.rounds, self.rng)
            steps.resolve_battles(self.grid, cells, results[:, WINS] - results[:, LOSSES])

    def _migrate(self) -> None:
        """By chance, each island sends one of its creatures to a free cell of another."""
        creatures, islands, rng = self.grid.creatures, self.grid.islands, self.rng
        for index in range(len(islands)):
            if rng.random() >= self.plan.migration_chance:
                continue
            home, abroad = islands[index], islands[(index + rng.randrange(1, len(islands))) % len(islands)]
            taken = creatures["genotype"] != NONE
            leaving, free = np.flatnonzero(taken[cells_of(home)]), np.flatnonzero(~taken[cells_of(abroad)])
            if len(leaving) and len(free):
                cell, target = home["first"] + rng.choice(leaving), abroad["first"] + rng.choice(free)
                steps.move(creatures, cell, target)
                home["population"] -= 1
                abroad["population"] += 1

    def adjust(self, control: str, percent: int) -> None:
        """Set the supply of food, or the present level of oxygen or free nutrients, on every island."""
        if control not in self.controls:
            raise WorldError(f"{self.plan.preset} has no {control}. Choose from {', '.join(self.controls)}")
        if not 0 <= percent <= CONTROL_LIMITS[control]:
            raise WorldError(f"{control} must be from 0 to {CONTROL_LIMITS[control]} percent, not {percent}")
        for island in self.grid.islands:
            if control == "food":
                island["food_percent"] = percent
            elif control == "oxygen":
                air = island["free_oxygen"] + island["spent_air"]
                island["free_oxygen"] = air * percent // 100
                island["spent_air"] = air - island["free_oxygen"]
            else:
                self._set_nutrients(island, island["nutrients"] * island["cells"] * percent // 100)

    def _set_nutrients(self, island: Records, amount: int) -> None:
        soil = self.grid.ground["nutrients"][cells_of(island)]
        island["matter_in"] += amount - soil.sum() - island["free_nutrients"]
        island["free_nutrients"] = 0
        soil[:] = np.diff(np.arange(len(soil) + 1) * amount // len(soil))  # evenly, to the last unit

    def energy(self) -> int:
        """All that creatures and food hold. It equals the islands' energy_in less their energy_out."""
        creatures, ground, islands = self.grid[:3]
        return int(creatures["energy"].sum() + ground["food"] @ islands["food_energy"][ground["island"]])

    def matter(self) -> int:
        """All in bodies, soil, water and air. It equals the islands' matter_in."""
        creatures, ground, islands = self.grid[:3]
        shared = sum(islands[name].sum() for name in ("free_nutrients", "free_oxygen", "spent_air"))
        return int(creatures["matter"].sum() + ground["nutrients"].sum() + shared)


def cells_of(island: Records) -> slice:
    return slice(island["first"], island["first"] + island["cells"])
