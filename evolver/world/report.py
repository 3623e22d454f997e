"""Describe a world: its key figures, its champions' source and the HTML report."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evolver.reports.charts import Chart, line_chart
from evolver.reports.pages import render
from evolver.world import census
from evolver.world.engine import World, WorldChampion, cells_of
from evolver.world.grid import NONE, Records
from mars.analysis.styles import STYLES

MAP_SIDE = 200  # a larger island is drawn by its north-west corner
UNITS = {"population": "creatures", "gestation": "turns", "generation": "generations"}


class IslandCount(NamedTuple):
    """An island, the settings that set it apart, and the number of each species on it."""

    label: str
    populations: list[int]


def figures(world: World) -> dict[str, str]:
    state, islands = world.state, world.grid.islands
    return {
        "Ticks": f"{state.tick:,}",
        "Creatures": f"{world.population:,}",
        "Births": f"{islands['births'].sum():,}",
        "Battles": f"{islands['battles'].sum():,}",
        "Genotypes so far": f"{state.lineage.last_id:,}",
        "Time in the simulator": f"{state.work.kernel_seconds / (state.seconds or 1):.0%}",
    }


def island_counts(world: World) -> list[IslandCount]:
    islands = [island.model_dump() for island in world.plan.islands]
    varied = [name for name in world.preset.settings if len({island[name] for island in islands}) > 1]
    found = []
    for index, (settings, island) in enumerate(zip(islands, world.grid.islands, strict=True)):
        creatures = world.grid.creatures[cells_of(island)]
        species = creatures["species"][creatures["genotype"] != NONE]
        label = ", ".join([f"Island {index + 1}", *(f"{name}={settings[name]:g}" for name in varied)])
        found.append(IslandCount(label, np.bincount(species, minlength=len(world.state.species)).tolist()))
    return found


def champion_source(world: World, champion: WorldChampion) -> str:
    plan, birth = world.plan, champion.ancestors[0]
    strategy = [
        f"Arose in tick {birth.generation} of the {plan.preset} world with seed {plan.seed}.",
        f"Style: {STYLES[champion.style]}. Picked with {champion.score:.1f} points.",
    ]
    name = f"Wild {plan.preset} {plan.seed}-{birth.id}"
    return champion.genome.source(world.rules, name, strategy, plan.key)


def report_html(world: World, champions: Sequence[WorldChampion]) -> str:
    plan, islands = world.plan, zip(island_counts(world), world.grid.islands, strict=True)
    return render(
        "world.html",
        title=f"The {plan.preset} world: {plan.key or 'custom'} rules, seed {plan.seed}",
        figures=figures(world),
        species=world.state.species,
        islands=[(count, _map(world, island)) for count, island in islands],
        charts=_charts(world),
        champions=[(champion, champion_source(world, champion)) for champion in champions],
        settings={name: [getattr(island, name) for island in plan.islands] for name in world.preset.settings},
        plan=plan,
    )


def _charts(world: World) -> dict[str, Chart]:
    earlier = [point for point in world.state.history if point.tick < world.state.tick]
    history = [*earlier, census.point(world)]
    charts, legends = {}, census.legends(world)
    for title in history[0].plots:
        points = [(point.tick, point.plots[title]) for point in history if title in point.plots]
        names, measure = legends.get(title.split()[-1], [title]), title.split()[0]
        scale, unit = (100, "percent") if title.endswith("threshold") else (1, UNITS.get(measure, "units"))
        if any(any(values) for _, values in points):
            curves = {
                name: [(tick, scale * values[index]) for tick, values in points]
                for index, name in enumerate(names)
            }
            heading = f"mean {title}" if title in census.MEANS else title
            charts[heading.replace("_", " ").capitalize()] = line_chart(curves, "tick", unit)
    return charts


def _map(world: World, island: Records) -> tuple[int, int, dict[int, str]]:
    """Its width and height, and an SVG path of unit squares for each species."""
    rows = world.grid.creatures[cells_of(island)].reshape(-1, island["width"])[:MAP_SIDE, :MAP_SIDE]
    squares: dict[int, list[str]] = {}
    for y, x in zip(*(rows["genotype"] != NONE).nonzero(), strict=True):
        squares.setdefault(int(rows["species"][y, x]), []).append(f"M{x} {y}h1v1h-1z")
    return rows.shape[1], rows.shape[0], {species: "".join(path) for species, path in squares.items()}
