"""A damaged checkpoint, world or daemon's file is refused with its cause, in little memory."""

import json
import tracemalloc
import zipfile
from random import Random

import pytest
from click.testing import CliRunner

from corehill.cli import main
from evolver.daemon.ledger import Store
from evolver.saved import DamageError
from evolver.world.settings import WorldError
from evolver.world.storage import load_world
from tests.evolver.test_released_files import RELEASED, copy_of
from tests.support.damage import damaged, damaged_world, use_checkpoint, use_world, world_file, world_parts

CHECKPOINT = json.loads((RELEASED / "runs/islands/checkpoint.json").read_bytes())
WORLD = RELEASED / "worlds/ales/world.npz"


def refusal(command, folder):
    result = CliRunner().invoke(main, [command, "--out", str(folder), "--resume"], catch_exceptions=False)
    assert result.exit_code == 1
    return result.stderr


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"opponents": []}, "no opponents"),
        ({"random_words": [1, 2, 3]}, "random state"),
        ({"random_words": [0] * 625}, "random state"),
        ({"opponents": [[[[10**6, 0, 0]], 0]]}, "does not fit the rules"),
        ({"opponents": [[[[0, 0, 0]] * 6, 0]]}, "does not fit the rules"),
        ({"opponents": [[0] * 10**5]}, "too many fields"),
        ({"templates": {"x": "nonsense 1"}}, "templates are unusable"),
        ({"method": {"name": "perry2", "side": 10**6}}, "does not fit its method"),
        ({"maps": [[0, []]]}, "map of scores is empty"),
        ({"formula": "1/0"}, "unusable"),
        ({"key": "\ud800"}, "key"),
        ({"seconds": float("nan")}, "seconds"),
    ],
)
def test_a_damaged_checkpoint_is_refused_and_kept(change, cause, tmp_path):
    (tmp_path / "checkpoint.json").write_text(content := json.dumps(CHECKPOINT | change))
    assert cause in refusal("evolve", tmp_path)
    assert (tmp_path / "checkpoint.json").read_text() == content


def test_a_huge_or_deep_checkpoint_is_refused(tmp_path):
    (tmp_path / "checkpoint.json").write_text("[" * 10**6)
    assert "nested too deeply" in refusal("evolve", tmp_path)
    with (tmp_path / "checkpoint.json").open("wb") as file:
        file.truncate(2**26 + 1)
    assert "more than 67,108,864 bytes" in refusal("evolve", tmp_path)


@pytest.mark.parametrize(
    ("array", "field"),
    [("creatures", name) for name in ("genotype", "species", "level", "facing")]
    + [("ground", "island"), ("islands", "first"), ("islands", "cells")],
)
def test_an_index_that_compiled_code_would_follow_is_checked(array, field, tmp_path):
    saved, arrays = world_parts(WORLD)
    arrays[array][field][0] = 10**9
    (tmp_path / "world.npz").write_bytes(world_file(saved, arrays))
    assert "is damaged" in refusal("world", tmp_path)


@pytest.mark.parametrize("bomb", ["json.npy", "creatures.npy"])
def test_a_zip_bomb_is_not_unpacked(bomb, tmp_path):
    with (
        zipfile.ZipFile(WORLD) as whole,
        zipfile.ZipFile(tmp_path / "w", "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for name in whole.namelist():
            archive.writestr(name, whole.read(name) + b" " * 2**25 * (name == bomb))
    tracemalloc.start()
    try:
        with pytest.raises(WorldError, match="unpacks to too much"):
            load_world(tmp_path / "w")
        assert tracemalloc.get_traced_memory()[1] < 2**23
    finally:
        tracemalloc.stop()


def test_whatever_is_accepted_can_go_on(tmp_path):
    rng, parts = Random(1), world_parts(WORLD)
    runs = {use_checkpoint(json.dumps(damaged(CHECKPOINT, rng)).encode(), tmp_path) for _ in range(30)}
    worlds = {use_world(damaged_world(*parts, rng), tmp_path) for _ in range(30)}
    assert runs == worlds == {False, True}


@pytest.mark.parametrize("part", ["ledger", "run"])
def test_the_daemon_sets_a_damaged_file_aside_and_keeps_the_other(part, tmp_path):
    folder = copy_of("daemon", tmp_path)
    (folder / f"hills/{part}-test.json").write_text("[" * 10**6)
    ledger, state = Store(folder).load("test")
    assert (bool(ledger.attempts), bool(state)) == (part == "run", part == "ledger")
    assert (folder / f"hills/{part}-test.unread").exists()


@pytest.mark.parametrize("content", [b"", b"\xff\xfe", b"a\nb", b"a" * 1000])
def test_a_damaged_password_is_refused_and_not_replaced(content, tmp_path):
    (tmp_path / "password").write_bytes(content)
    with pytest.raises(DamageError, match="password is damaged"):
        Store(tmp_path)
    assert (tmp_path / "password").read_bytes() == content
