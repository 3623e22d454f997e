"""Damage the evolver's saved files one value at a time, and use whatever their readers accept."""

import io
import json

import numpy as np

from evolver.reports.run_folder import RunFolder
from evolver.search.run import Run
from evolver.search.state import CheckpointError, load_checkpoint
from evolver.world.folder import WorldFolder
from evolver.world.settings import WorldError
from evolver.world.storage import load_world

NUMBERS = [0, 1, -1, -2, 3, 7, 79, 80, 700, 9000, 2**31, 2**62, 2**63 - 1, -(2**63)]
VALUES = [*NUMBERS, 2**70, 0.5, 1e300, float("nan"), None, True, "", "x", "\ud800", [], [[]], [0], {}]
MOST_CYCLES_FOUGHT = 1000  # under longer rules, a file is only read


def damaged(value, rng):
    """A copy of parsed JSON in which one part is replaced, removed or repeated."""
    if not isinstance(value, dict | list) or not value or rng.random() < 0.05:
        return rng.choice(VALUES)
    copy, key = value.copy(), rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if (roll := rng.random()) < 0.05:
        del copy[key]
    elif roll < 0.1 and isinstance(copy, list):
        copy.append(copy[key])
    else:
        copy[key] = damaged(copy[key], rng)
    return copy


def world_parts(path):
    with np.load(path) as file:
        return json.loads(file["json"].tobytes()), {name: file[name] for name in file if name != "json"}


def world_file(saved, arrays):
    content = io.BytesIO()
    np.savez_compressed(content, json=np.frombuffer(json.dumps(saved).encode(), np.uint8), **arrays)
    return content.getvalue()


def damaged_world(saved, arrays, rng):
    if rng.random() < 0.5:
        return world_file(damaged(saved, rng), arrays)
    name = rng.choice(list(arrays))
    array = arrays[name].copy()
    array[rng.choice(array.dtype.names)][rng.randrange(len(array)) :] = rng.choice(NUMBERS)
    return world_file(saved, arrays | {name: array})


def use_checkpoint(content, folder):
    """Returns whether it was accepted."""
    (folder / "checkpoint.json").write_bytes(content)
    try:
        state = load_checkpoint(folder / "checkpoint.json")
    except CheckpointError:
        return False
    if state.rules.max_cycles <= MOST_CYCLES_FOUGHT:
        Run(state, threads=1).until(generation=state.generation + 1)
    RunFolder(folder, state).save()
    return True


def use_world(content, folder):
    """Returns whether it was accepted."""
    (folder / "world.npz").write_bytes(content)
    try:
        world = load_world(folder / "world.npz")
    except WorldError:
        return False
    if world.rules.max_cycles <= MOST_CYCLES_FOUGHT:
        world.state.census_bytes = 0
        WorldFolder(folder, world).run(world.state.tick + 3)
    return True
