import tracemalloc
from pathlib import Path

import pytest

from hill.tournaments.files import bundle
from hill.tournaments.model import TournamentError

RELEASED = (Path(__file__).parents[1] / "bundle-1-melee.json").read_text()
DAMAGE = {
    "half of a character": ('"seed": "s"', '"seed": "\\ud800"'),
    "max_cycles is at most": ('"max_cycles": 800', '"max_cycles": 2000000000'),
    "rounds must be": ('"rounds": 9', '"rounds": 9000000000000'),
    "1 to 1000 heats": ('"heats_each": 2', '"heats_each": 2000000000'),
    "not a tournament bundle": ('"s"', "[" * 200_000 + "]" * 200_000),
    "more than any tournament": ('"s"', "[" + "[]," * 3_000_000 + "0]"),
    "at most 3000": ('"entries": {', '"entries": {' + "".join(f'"{n}": {{}},' for n in range(3001))),
    "FOR or EQU": ("ORG          0", "for 60000\\nrof"),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_a_damaged_bundle_is_refused_in_little_memory(message):
    data = RELEASED.replace(*DAMAGE[message]).encode()
    tracemalloc.start()
    try:
        with pytest.raises(TournamentError, match=message):
            bundle.read(data).tournament()
        assert tracemalloc.get_traced_memory()[1] < 30 * 2**20
    finally:
        tracemalloc.stop()
