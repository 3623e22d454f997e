"""A world that lives in the daemon, and what the evolver page shows of it. Start at HostedWorld."""

import logging
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from evolver.files import write_whole
from evolver.genome import Genome
from evolver.genome.chance import seed_or_random
from evolver.genome.lineage import Birth
from evolver.saved import read_at_most
from evolver.world import census
from evolver.world.champions import pick_champions
from evolver.world.engine import CONTROL_LIMITS, World
from evolver.world.founding import new_world
from evolver.world.plan import make_plan
from evolver.world.settings import WorldError
from evolver.world.storage import load_world, save_world
from mars import Rules, printable

RECENT_POINTS = 240  # one for each advance(): enough to see what an operator's change did
SHOWN_ANCESTORS = 2000  # in all, beside the living genotypes
MAX_ORIGIN_BYTES = 300

log = logging.getLogger(__name__)


class HostedWorld:
    key = "nano"

    def __init__(self, preset: str, folder: Path) -> None:
        self._preset = make_plan(preset, self.key).preset
        self._path = folder / f"world-{preset}.npz"
        self._origin_path = self._path.with_suffix(".origin")
        self.origin = ""
        """What became of the world before this one, for the page."""
        with suppress(FileNotFoundError, ValueError):
            self.origin = read_at_most(self._origin_path, MAX_ORIGIN_BYTES).decode()
        if not self._path.exists():
            self._begin_anew("")
        else:
            try:
                self.world = self._load()
            except WorldError as error:
                kept = self._path.replace(self._path.with_suffix(".unreadable"))
                log.warning("%s", printable(f"{error}. It is now {kept}, and a new world begins"))
                self._begin_anew("The saved world was damaged, so this one began.")
        self.rules = self.world.rules

    def _load(self) -> World:
        world = load_world(self._path)
        if (world.plan.preset, world.rules, len(world.plan.islands)) != (
            self._preset,
            Rules.named(self.key),
            1,
        ):
            raise WorldError(
                f"{self._path} is not a {self._preset} world of one island under {self.key} rules"
            )
        return world

    def _begin_anew(self, origin: str) -> None:
        self.world, self.origin = new_world(make_plan(self._preset, self.key, seed_or_random())), origin

    def replace(self, seed: int) -> None:
        """Begin a new world, unless the one with this seed has gone already."""
        if seed == self.world.plan.seed:
            self._begin_anew(
                f"An operator ended world {seed} at tick {self.world.state.tick:,}, and began this one."
            )

    def advance(self, seconds: float) -> None:
        """At least one tick. A world that has died out gives way to a new one."""
        if not self.world.population:
            seed, tick = self.world.plan.seed, self.world.state.tick
            self._begin_anew(
                f"World {seed} died out at tick {tick:,}, so this one began, with the usual levels."
            )
        world, deadline = self.world, time.monotonic() + seconds
        world.step()
        while world.population and time.monotonic() < deadline:
            world.step()
        world.state.history = [*world.state.history, census.point(world)][-RECENT_POINTS:]

    def steer(self, levels: dict[str, float]) -> None:
        """Each level is a share of the most that its control allows."""
        for control in self.world.controls:
            if control in levels:
                self.world.adjust(control, round(levels[control] * CONTROL_LIMITS[control]))

    def champions(self) -> list[tuple[Genome, list[Birth]]]:
        self.world.state.champions = pick_champions(self.world)
        return [(champion.genome, champion.ancestors) for champion in self.world.state.champions]

    def save(self) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        save_world(self.world, self._path)
        write_whole(self._origin_path, self.origin.encode())

    def view(self) -> dict[str, Any]:
        """Everything that the page may show, even after a click, since the page cannot ask the daemon."""
        world = self.world
        island, ground, history = world.plan.islands[0], world.grid.ground, world.state.history
        legends = census.legends(world)
        titles = [title for title in (history[-1].plots if history else ()) if title.split()[-1] in legends]
        return {
            "preset": world.plan.preset,
            "seed": world.plan.seed,
            "origin": self.origin,
            "tick": world.state.tick,
            "width": island.width,
            "height": island.height,
            "controls": world.controls,
            "food_percent": int(world.grid.islands[0]["food_percent"]),
            "legends": legends,
            "ground": (ground["food"] + ground["nutrients"]).tolist(),
            "ticks": [point.tick for point in history],
            "plots": [[title, [point.plots[title] for point in history]] for title in titles],
            **_inhabitants(world),
        }


def _inhabitants(world: World) -> dict[str, Any]:
    cells, genotypes = world.living, world.genotypes
    members = world.grid.creatures[cells]
    slots, numbers = members["genotype"], genotypes.traits["id"]
    columns = {"cell": cells, "genotype": numbers[slots], "style": genotypes.styles(slots)}
    columns |= {name: members[name] for name in ("species", "energy", "born", "generation", "wins")}
    code = {int(numbers[slot]): _listing(genotypes.genomes[slot], world) for slot in set(slots.tolist())}
    ancestors = genotypes.lineage.ancestors(code, len(code) + SHOWN_ANCESTORS)
    return {
        "creatures": {name: column.tolist() for name, column in columns.items()},
        "code": {str(number): listing for number, listing in code.items()},
        "births": {str(birth.id): [birth.generation, birth.operator, *birth.parents] for birth in ancestors},
    }


def _listing(genome: Genome, world: World) -> str:
    return "\n".join(line for line in genome.source(world.rules, "").splitlines() if not line.startswith(";"))
