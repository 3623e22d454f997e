"""Count a world: rows for census.csv, and a point for the plots. Start at rows() and point()."""

import numpy as np

from evolver.world.engine import CensusPoint, World, cells_of
from evolver.world.grid import NONE, Records
from mars.analysis.styles import STYLES

MEASURES = ("population", "energy", "matter")
MEANS = ("generation", "gestation", "move_threshold", "breed_threshold")
RESOURCES = ("food", "oxygen", "nutrients")
TOTALS = ("births", "deaths", "battles")
COLUMNS = ("tick", "island", "species", *MEASURES, "genotypes", *STYLES, *MEANS, *RESOURCES, *TOTALS)

Row = dict[str, int | float | str]


def rows(world: World) -> list[Row]:
    """One for each species on each island, the extinct included."""
    found: list[Row] = []
    for number, island in enumerate(world.grid.islands, 1):
        creatures = world.grid.creatures[cells_of(island)]
        creatures = creatures[creatures["genotype"] != NONE]
        shared = resources(world, island) | {name: int(island[name]) for name in TOTALS}
        for index, name in enumerate(world.state.species):
            place: Row = {"tick": world.state.tick, "island": number, "species": name}
            found.append(place | _group(world, creatures[creatures["species"] == index]) | shared)
    return found


def _group(world: World, members: Records) -> Row:
    slots = members["genotype"]
    styles = np.bincount(world.genotypes.styles(slots), minlength=len(STYLES)).tolist()
    return {
        "population": len(members),
        "energy": int(members["energy"].sum()),
        "matter": int(members["matter"].sum()),
        "genotypes": len(np.unique(slots)),
        **dict(zip(STYLES, styles, strict=True)),
        **means(world, members),
    }


def means(world: World, members: Records) -> dict[str, float]:
    """Those of MEANS that this preset has. Only the fertile have a gestation."""
    gestations = world.grid.traits["gestation"][members["genotype"]]
    values = {"generation": members["generation"], "gestation": gestations[gestations > 0]}
    if "threshold_step" in world.preset.settings:
        values |= {name: members[name] for name in ("move_threshold", "breed_threshold")}
    return {name: round(float(column.mean()), 3) for name, column in values.items() if len(column)}


def resources(world: World, island: Records) -> dict[str, int]:
    ground = world.grid.ground[cells_of(island)]
    nutrients = ground["nutrients"].sum() + island["free_nutrients"]
    amounts = ground["food"].sum(), island["free_oxygen"], nutrients
    return dict(zip(RESOURCES, map(int, amounts), strict=True))


def point(world: World) -> CensusPoint:
    members, plots = world.grid.creatures[world.living], {}
    groups = {"species": members["species"], "style": world.genotypes.styles(members["genotype"])}
    for grouping, names in legends(world).items():
        for measure in MEASURES if grouping in groups else ():
            weights = None if measure == "population" else members[measure]
            sums = np.bincount(groups[grouping], weights, len(names))
            plots[f"{measure} by {grouping}"] = sums.astype(int).tolist()
    amounts = [resources(world, island) for island in world.grid.islands]
    plots["resources"] = [sum(amount[name] for amount in amounts) for name in world.preset.resources]
    plots |= {name: [mean] for name, mean in means(world, members).items()}
    return CensusPoint(world.state.tick // world.plan.census_ticks, world.state.tick, plots)


def legends(world: World) -> dict[str, list[str]]:
    """The names of a plot's curves, by the last word of its title."""
    return {"species": world.state.species, "style": list(STYLES), "resources": list(world.preset.resources)}
