"""Fuzz the reader of checkpoints, and breed from what it accepts: `python -m tests.fuzz.checkpoint`."""

import json
import tempfile
from pathlib import Path
from random import Random

import atheris

from tests.fuzz.harness import fuzz

with atheris.instrument_imports(include=["evolver.saved", "evolver.search.checks"]):
    from tests.support.damage import damaged, use_checkpoint

FILES = [
    path.read_bytes() for path in sorted(Path(__file__).parents[1].glob("released/evolver/runs/*/*.json"))
]
PARSED = [json.loads(content) for content in FILES]


def check(data):
    """An input is the file itself, or else picks a value to change: changed bytes seldom leave valid JSON."""
    if not data.startswith(b"{"):
        rng = Random(data)
        data = json.dumps(damaged(rng.choice(PARSED), rng)).encode()
    with tempfile.TemporaryDirectory() as folder:
        use_checkpoint(data, Path(folder))


if __name__ == "__main__":
    check(FILES[0])  # loads the simulator, which would count as a slow input
    fuzz(check, [min(FILES, key=len), b"a", b"bb", b"ccc"], ["[", "-1", "null", "\\ud800"], max_bytes=2**16)
