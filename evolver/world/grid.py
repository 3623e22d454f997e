"""A world's arrays, and the compiled steps that all presets share. Start at new_grid().

Energy and matter are whole numbers. Energy enters through gain() or as food and leaves through spend(), and
each is booked on its island. Matter only changes hands.
"""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from evolver.world.settings import IslandSettings

Function = TypeVar("Function", bound=Callable[..., Any])
Records = Any  # a structured array or one of its rows. numpy's types cannot describe their fields

NONE = -1
_SOURCE_DIGEST = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:12]


def record(whole: str, fractional: str = "") -> np.dtype[np.void]:
    fields = [(name, "<i8") for name in whole.split()] + [(name, "<f8") for name in fractional.split()]
    return np.dtype(fields, align=True)


CREATURE = record(
    "genotype "  # its slot in the roster, or NONE in an empty cell
    "species level "  # a higher level eats a lower one, and never the reverse
    "energy matter max_matter born generation wins heading "
    "facing "  # the cell whose creature it means to fight in this tick
    "progress "  # turns that it has run towards its next child
    "novelty",  # FAITHFUL, or what genotypes.py has yet to do to this newborn's code
    "move_threshold breed_threshold",
)
FAITHFUL, AS_WRITTEN, MISCOPIED = range(3)
GROUND = record("island food nutrients")  # food is in units of the island's food_energy
TRAITS = record("id length style gestation child_length breeds_true")
_WHOLE = [name for name, field in IslandSettings.model_fields.items() if field.annotation is int]
ISLAND = record(
    " ".join(_WHOLE) + " first cells population free_oxygen spent_air free_nutrients food_percent "
    "energy_in energy_out matter_in births deaths battles signals",
    " ".join(name for name in IslandSettings.model_fields if name not in _WHOLE),
)


class Grid(NamedTuple):
    """The cells of all islands lie end to end, row by row."""

    creatures: Records
    ground: Records
    islands: Records
    around: NDArray[np.int64]  # [cell, (north, east, south, west)]
    traits: Records  # by genotype
    code: NDArray[np.int64]  # the roster's


def compiled(function: Function) -> Function:
    """Compile with numba. Inlining, and no checks for division by zero, keep each creature's turn quick."""
    options: dict[str, Any] = {"nogil": True, "forceinline": True, "error_model": "numpy"}
    # Presets inline this file, but numba watches only theirs. A new name gives them a new cache.
    function.__qualname__ += f"_{_SOURCE_DIGEST}"
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # there is no writable folder for the cache, which only costs time
        return cast(Function, numba.njit(**options)(function))


def new_grid(settings: Sequence[IslandSettings], traits: Records, code: NDArray[np.int64]) -> Grid:
    sizes = [island.width * island.height for island in settings]
    creatures, ground = np.zeros(sum(sizes), CREATURE), np.zeros(sum(sizes), GROUND)
    creatures["genotype"] = NONE
    ground["island"] = np.repeat(np.arange(len(sizes)), sizes)
    islands = np.zeros(len(sizes), ISLAND)
    for name in IslandSettings.model_fields:
        islands[name] = [getattr(island, name) for island in settings]
    islands["cells"], islands["first"], islands["food_percent"] = sizes, np.cumsum(sizes) - sizes, 100
    return Grid(creatures, ground, islands, np.concatenate([_torus(row) for row in islands]), traits, code)


def _torus(island: Records) -> NDArray[np.int64]:
    cells = island["first"] + np.arange(island["cells"]).reshape(island["height"], island["width"])
    sides = [np.roll(cells, shift, axis) for shift, axis in ((1, 0), (-1, 1), (-1, 0), (1, 1))]
    return np.stack(sides, axis=-1).reshape(-1, 4)


@compiled
def reseed(seed: int) -> None:
    """numba's generator belongs to the thread. Seeding it for each tick leaves no state to share or save."""
    np.random.seed(seed)


@compiled
def chance(probability: float) -> bool:
    return probability > 0 and np.random.random() < probability


@compiled
def below(limit: int) -> int:
    return int(np.random.random() * limit)


@compiled
def occupied(creatures: Records) -> NDArray[np.int64]:
    """The cells that hold a creature. A branch here would be slow, as the processor cannot predict it."""
    cells, count = np.empty(len(creatures), np.int64), 0
    for cell in range(len(creatures)):
        cells[count] = cell
        count += creatures[cell]["genotype"] != NONE
    return cells[:count]


@compiled
def turn_order(creatures: Records) -> NDArray[np.int64]:
    """The occupied cells, shuffled. None can change hands before its turn, so nobody acts twice."""
    order = occupied(creatures)
    for index in range(len(order)):
        place = below(index + 1)
        order[index], order[place] = order[place], order[index]
    return order


@compiled
def gain(creature: Records, island: Records, energy: int) -> None:
    """Take energy from outside the world, as much as there is room for."""
    taken = max(0, min(energy, island["max_energy"] - creature["energy"]))
    creature["energy"] += taken
    island["energy_in"] += taken


@compiled
def sunshine(island: Records) -> int:
    """This tick's light for one creature. A fraction counts as the chance of one more unit."""
    return int(island["sunlight"] * island["food_percent"] / 100 + np.random.random())


@compiled
def spend(creature: Records, island: Records, energy: int) -> None:
    spent = min(energy, creature["energy"])
    creature["energy"] -= spent
    island["energy_out"] += spent


@compiled
def die(creature: Records, ground: Records, island: Records) -> None:
    spend(creature, island, creature["energy"])
    ground["nutrients"] += creature["matter"]
    creature["matter"], creature["genotype"] = 0, NONE
    island["population"] -= 1
    island["deaths"] += 1


@compiled
def move(creatures: Records, cell: int, target: int) -> None:
    creatures[target] = creatures[cell]
    left = creatures[cell]
    left["genotype"], left["energy"], left["matter"] = NONE, 0, 0


@compiled
def split(creatures: Records, cell: int, target: int, island: Records, matter: int, tick: int) -> None:
    """Put a child in the empty `target`, with that much of its parent's matter and half of its energy."""
    spend(creatures[cell], island, island["split_cost"])
    creatures[target] = creatures[cell]
    parent, child = creatures[cell], creatures[target]
    child["energy"], child["matter"] = parent["energy"] // 2, matter
    parent["energy"] -= child["energy"]
    parent["matter"] -= matter
    child["born"], child["wins"], child["progress"], child["heading"] = tick, 0, 0, below(4)
    child["generation"], child["facing"] = parent["generation"] + 1, NONE
    child["novelty"] = MISCOPIED if chance(island["mutation_chance"]) else FAITHFUL
    island["population"] += 1
    island["births"] += 1


@compiled
def are_kin(one: Records, other: Records, code: NDArray[np.int64], kin_lines: int) -> bool:
    if one["species"] != other["species"]:
        return False
    ours, theirs = one["genotype"], other["genotype"]
    if ours == theirs or not kin_lines:
        return bool(ours == theirs)
    differing = 0
    for line in range(code.shape[1]):
        for part in range(3):
            if code[ours, line, part] != code[theirs, line, part]:
                differing += 1
                break
    return differing <= kin_lines


@compiled
def remove_dead(grid: Grid) -> NDArray[np.int64]:
    """Remove the starved and the unlucky. Gives the cells of newborns whose code is not their parent's."""
    creatures, ground, islands = grid.creatures, grid.ground, grid.islands
    novel, count = np.empty(len(creatures), np.int64), 0
    for island in islands:
        risk = island["death_chance"] * island["population"] / island["cells"]
        first = island["first"]
        for offset in occupied(creatures[first : first + island["cells"]]):
            cell = first + offset
            creature = creatures[cell]
            if creature["energy"] == 0 or chance(risk):
                die(creature, ground[cell], island)
            elif creature["novelty"] != FAITHFUL:
                novel[count] = cell
                count += 1
    return novel[:count]


@compiled
def pair_fighters(grid: Grid) -> NDArray[np.int64]:
    """Pairs of cells: a creature and the stranger that it faces. Nobody fights twice in a tick."""
    creatures, ground, islands, code = grid.creatures, grid.ground, grid.islands, grid.code
    pairs, count = np.empty((len(creatures) // 2, 2), np.int64), 0
    engaged = np.zeros(len(creatures), np.bool_)
    for cell in turn_order(creatures):
        target = creatures[cell]["facing"]
        if target == NONE:
            continue
        creatures[cell]["facing"], island = NONE, islands[ground[cell]["island"]]
        if engaged[cell] or engaged[target] or creatures[target]["genotype"] == NONE:
            continue
        if not are_kin(creatures[cell], creatures[target], code, island["kin_lines"]):
            engaged[cell] = engaged[target] = True
            pairs[count, 0], pairs[count, 1] = cell, target
            island["battles"] += 1
            count += 1
    return pairs[:count]


@compiled
def resolve_battles(grid: Grid, pairs: NDArray[np.int64], leads: NDArray[np.int64]) -> None:
    """Winners eat losers. `leads` are the attackers' wins less their losses.

    A draw between equals harms neither. Prey gets away if it wins and is not ambushed, and never eats
    its predator.
    """
    creatures, ground, islands = grid.creatures, grid.ground, grid.islands
    for index in range(len(pairs)):
        cell, target = pairs[index, 0], pairs[index, 1]
        is_hunt = creatures[cell]["level"] > creatures[target]["level"]
        if leads[index] == 0 and not is_hunt:
            continue
        island = islands[ground[cell]["island"]]
        is_ambush = is_hunt and chance(island["ambush_chance"])
        won, lost = (target, cell) if leads[index] < 0 and not is_ambush else (cell, target)
        winner, loser = creatures[won], creatures[lost]
        winner["wins"] += 1
        if winner["level"] >= loser["level"]:
            _feed(winner, loser, island)
            die(loser, ground[lost], island)


@compiled
def _feed(winner: Records, loser: Records, island: Records) -> None:
    energy = max(0, min(int(loser["energy"] * island["digestion"]), island["max_energy"] - winner["energy"]))
    matter = max(0, min(loser["matter"], winner["max_matter"] - winner["matter"]))
    winner["energy"] += energy
    loser["energy"] -= energy
    winner["matter"] += matter
    loser["matter"] -= matter
