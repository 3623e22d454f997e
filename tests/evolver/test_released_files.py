"""Checkpoints, worlds and a daemon's state that the first release (315f870) wrote still open and go on."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from corehill.cli import main
from evolver.daemon.ledger import Store
from evolver.search.run import Run
from evolver.search.state import load_checkpoint, save_checkpoint
from evolver.world.hosted import HostedWorld
from evolver.world.storage import load_world, save_world

RELEASED = Path(__file__).parents[1] / "released/evolver"
METHODS = ["islands", "microgp-a", "microgp-b", "microgp-c"]
METHODS += ["perry1", "perry1-annealed", "perry2", "perry2-annealed"]


def copy_of(folder, tmp_path):
    return shutil.copytree(RELEASED / folder, tmp_path / "copy")


def resume(*arguments):
    result = CliRunner().invoke(main, [*map(str, arguments), "--resume", "--threads", "1"])
    assert result.exit_code == 0, result.output


def read_json(path):
    return parse(path.read_bytes())


def parse(content):
    """The first release had no formula and no custom rules."""
    usual = {"formula": "(W*W-1)/S", "custom_rules": None}
    return json.loads(content, object_hook=lambda part: part and usual | part)


def assert_holds(now, released):
    """Format 2 may add fields to a record, and entries to the end of a list. It has dropped two caches."""
    if isinstance(released, dict):
        for name in released.keys() - {"version", "scores_are_stale", "tried", "template_claims"}:
            assert_holds(now[name], released[name])
    elif isinstance(released, list):
        assert len(now) >= len(released)
        for ours, theirs in zip(now, released, strict=False):
            assert_holds(ours, theirs)
    else:
        assert now == released


def read_world(path):
    with np.load(path) as file:
        arrays = {name: (file[name].dtype, file[name].tolist()) for name in file if name != "json"}
        return parse(file["json"].tobytes()), arrays


@pytest.mark.parametrize("method", METHODS)
def test_a_checkpoint_opens_whole_and_resumes(method, tmp_path):
    checkpoint = copy_of(f"runs/{method}", tmp_path) / "checkpoint.json"
    before = load_checkpoint(checkpoint)
    save_checkpoint(before, tmp_path / "again")
    assert_holds(read_json(tmp_path / "again"), read_json(checkpoint))

    resume("evolve", "--out", checkpoint.parent, "--generations", 2)
    after = load_checkpoint(checkpoint)
    assert (after.preset, after.generation) == (method, before.generation + 2)
    assert after.history[:-2] == before.history
    assert after.champion.individual.score >= before.champion.individual.score
    assert after.opponents == before.opponents
    assert next(iter(after.family_champions.values())) == after.champion


def test_a_released_hall_is_sorted_into_families():
    state = load_checkpoint(RELEASED / "runs/islands/checkpoint.json")
    released = {member.genome for member in state.method.hall}
    state.method.rescore(Run(state, threads=1).context)
    assert state.champion.individual.genome in released
    assert {member.genome for member in state.method.hall} == released
    assert all(member.family for member in state.method.living())


@pytest.mark.parametrize("preset", ["apilar", "organisms", "ales"])
def test_a_world_opens_whole_and_resumes(preset, tmp_path):
    folder = copy_of(f"worlds/{preset}", tmp_path)
    save_world(load_world(folder / "world.npz"), tmp_path / "again")
    assert read_world(tmp_path / "again") == read_world(folder / "world.npz")

    census = (folder / "census.csv").read_bytes()
    resume("world", "--out", folder, "--ticks", 40)
    assert load_world(folder / "world.npz").state.tick == 160
    assert (folder / "census.csv").read_bytes().startswith(census + b"160,")


def test_a_daemons_state_opens_whole_and_resumes(tmp_path):
    folder = copy_of("daemon", tmp_path)
    store = Store(folder)
    ledger, state = store.load("test")
    assert store.password == "password-of-a-test-daemon"
    assert [attempt.outcome for attempt in ledger.attempts] == ["entered"]

    store.save_ledger("again", ledger)
    store.save_run("again", state)
    assert_holds(read_json(folder / "hills/run-again.json"), read_json(folder / "hills/run-test.json"))
    again = read_json(folder / "hills/ledger-again.json")
    assert (again.pop("originals"), again["attempts"][0].pop("family")) == ([], "")
    assert again == read_json(folder / "hills/ledger-test.json")
    Run(state, threads=1).until(generation=3)
    assert [record.generation for record in state.history] == [0, 1, 2]

    hosted = HostedWorld("apilar", folder / "world")
    saved, _ = read_world(RELEASED / "daemon/world/world-apilar.npz")
    hosted.advance(0)
    view = hosted.view()
    assert (view["seed"], view["tick"]) == (saved["annals"]["plan"]["seed"], saved["annals"]["tick"] + 1)
    assert view["food_percent"] == 50
