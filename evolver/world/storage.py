"""A whole world in one file: numpy's .npz, with the rest as JSON inside. Start at save_world()."""

import io
import zipfile
import zlib
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel

from evolver.files import write_whole
from evolver.genome import Genome
from evolver.world.engine import World, WorldState
from evolver.world.settings import WorldError

ARRAYS = ("creatures", "ground", "islands")


class SavedWorld(BaseModel):
    version: Literal[1] = 1
    annals: WorldState  # the name that saved files use
    genotypes: list[tuple[int, Genome, int]]
    """Each one's slot, genome and id."""
    random_words: tuple[int, ...]


def save_world(world: World, path: Path) -> None:
    numbers = world.genotypes.traits["id"].tolist()
    genotypes = [(slot, genome, numbers[slot]) for slot, genome in world.genotypes.genomes.items()]
    saved = SavedWorld(annals=world.state, genotypes=genotypes, random_words=world.rng.getstate()[1])
    arrays = {name: getattr(world.grid, name) for name in ARRAYS}
    content = io.BytesIO()
    np.savez_compressed(content, json=np.frombuffer(saved.model_dump_json().encode(), np.uint8), **arrays)
    write_whole(path, content.getvalue())


def load_world(path: Path, threads: int | None = 1) -> World:
    try:
        with np.load(io.BytesIO(path.read_bytes())) as file:
            saved = SavedWorld.model_validate_json(file["json"].tobytes())
            world = World(saved.annals, threads)
            for name in ARRAYS:
                np.copyto(getattr(world.grid, name), file[name], casting="no")
    except (ValueError, TypeError, KeyError, EOFError, zipfile.BadZipFile, zlib.error):
        raise WorldError(f"{path} is damaged, or is not a saved world of this version") from None
    for slot, genome, number in saved.genotypes:
        world.genotypes.place(slot, genome, number)
    world.genotypes.find_free_slots()
    world.rng.setstate((world.rng.VERSION, saved.random_words, None))
    return world
