"""Fuzz the reader of saved worlds, and run what it accepts: `python -m tests.fuzz.world`.

Set NUMBA_BOUNDSCHECK=1, and NUMBA_CACHE_DIR to an empty folder, to see a wrong index that does not crash.
"""

import tempfile
from pathlib import Path
from random import Random

import atheris

import evolver.world.founding  # noqa: F401 (first, because numba cannot compile instrumented code)
from tests.fuzz.harness import fuzz

with atheris.instrument_imports(include=["evolver.saved", "evolver.world.storage", "evolver.world.checks"]):
    from tests.support.damage import damaged_world, use_world, world_parts

PATHS = sorted(Path(__file__).parents[1].glob("released/evolver/worlds/*/world.npz"))
FILES, PARTS = [path.read_bytes() for path in PATHS], [world_parts(path) for path in PATHS]


def check(data):
    """An input is the file itself, or else picks a value to change: changed bytes seldom pass a checksum."""
    if not data.startswith(b"PK"):
        rng = Random(data)
        data = damaged_world(*rng.choice(PARTS), rng)
    with tempfile.TemporaryDirectory() as folder:
        use_world(data, Path(folder))


if __name__ == "__main__":
    for content in FILES:  # compiles each preset, which would count as a slow input
        check(content)
    fuzz(check, [FILES[1], b"a", b"bb", b"ccc"], ["PK", ".npy"], max_bytes=2**16)
