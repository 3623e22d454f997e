"""A whole world in one file: numpy's .npz, with the rest as JSON inside. Start at save_world()."""

import io
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from tokenize import TokenError
from typing import Literal

import numpy as np

from evolver.files import write_whole
from evolver.genome import Genome
from evolver.saved import MAX_FILE_BYTES, DamageError, SavedFormat, require, require_random_state
from evolver.world.checks import check_arrays, check_state
from evolver.world.engine import World, WorldState
from evolver.world.grid import CREATURE, GROUND, ISLAND, Records
from evolver.world.plan import check_plan
from evolver.world.settings import WorldError
from mars import FormulaError, RulesError

ARRAYS = ("creatures", "ground", "islands")
MAX_JSON_BYTES = 10 * MAX_FILE_BYTES  # above that of a million genotypes
MAX_HEADER_BYTES = 4096
SMALL_JSON_BYTES, MOST_PACKING = 2**22, 200  # larger JSON that packs better than this is a zip bomb
_ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    RuntimeError,
    ValueError,
    OverflowError,
    OSError,
)


@dataclass(kw_only=True)
class SavedWorld:
    version: Literal[1] = 1
    annals: WorldState  # the name that saved files use
    genotypes: list[tuple[int, Genome, int]]
    """Each one's slot, genome and id."""
    random_words: tuple[int, ...]


_FORMAT = SavedFormat(SavedWorld)


def save_world(world: World, path: Path) -> None:
    numbers = world.genotypes.traits["id"].tolist()
    genotypes = [(slot, genome, numbers[slot]) for slot, genome in world.genotypes.genomes.items()]
    saved = SavedWorld(annals=world.state, genotypes=genotypes, random_words=world.rng.getstate()[1])
    arrays = {name: getattr(world.grid, name) for name in ARRAYS}
    content = io.BytesIO()
    np.savez_compressed(content, json=np.frombuffer(_FORMAT.dump(saved), np.uint8), **arrays)
    write_whole(path, content.getvalue())


def load_world(path: Path, threads: int | None = 1) -> World:
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                return _restore(archive, path.stat().st_size, threads)
        except (DamageError, WorldError, RulesError, FormulaError) as error:
            cause = str(error)
        except _ZIP_ERRORS:
            cause = "it is not a whole .npz file"
        except MemoryError:
            cause = "it needs more memory than there is"
    raise WorldError(f"{path} is damaged, or is not a saved world of this version ({cause})")


def _restore(archive: zipfile.ZipFile, file_bytes: int, threads: int | None) -> World:
    most_bytes = min(MAX_JSON_BYTES, max(SMALL_JSON_BYTES, MOST_PACKING * file_bytes))
    saved = _FORMAT.parse(_read_array(archive, "json", np.dtype(np.uint8), most_bytes).tobytes())
    plan = saved.annals.plan
    check_plan(plan)
    require_random_state(saved.random_words)
    shapes = (CREATURE, plan.cells), (GROUND, plan.cells), (ISLAND, len(plan.islands))
    arrays = []
    for name, (dtype, length) in zip(ARRAYS, shapes, strict=True):
        arrays.append(_read_array(archive, name, dtype, length))
        require(len(arrays[-1]) == length, f"its {name} are incomplete")
    world = World(saved.annals, threads)
    check_state(world, saved.genotypes)
    for slot, genome, number in saved.genotypes:
        world.genotypes.place(slot, genome, number)
    world.genotypes.find_free_slots()
    check_arrays(world, *arrays)
    for name, array in zip(ARRAYS, arrays, strict=True):
        np.copyto(getattr(world.grid, name), array)
    world.rng.setstate((world.rng.VERSION, saved.random_words, None))
    return world


def _read_array(archive: zipfile.ZipFile, name: str, dtype: Records, most_items: int) -> Records:
    """np.load() would unpack and allocate as much as the file asks for."""
    entry = archive.getinfo(f"{name}.npy")
    require(entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), "it is packed in another way")
    require(entry.file_size <= MAX_HEADER_BYTES + most_items * dtype.itemsize, f"{name} unpacks to too much")
    with archive.open(entry) as file:
        np.lib.format.read_magic(file)
        try:
            shape, _, found = np.lib.format.read_array_header_1_0(file, MAX_HEADER_BYTES)
        except (SyntaxError, TokenError, TypeError):
            raise DamageError(f"{name} has no valid header") from None
        array = np.frombuffer(file.read(entry.file_size), dtype)
    require(found == dtype and shape == array.shape, f"{name} has another layout")
    return array
