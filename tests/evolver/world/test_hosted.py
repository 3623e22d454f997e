"""The world that the daemon runs."""

import json

import pytest

from evolver.world.hosted import HostedWorld
from evolver.world.presets import PRESETS
from tests.support.worlds import genome_of, run


@pytest.mark.parametrize("preset", PRESETS)
def test_the_view_holds_every_creatures_code_and_survives_a_restart(preset, tmp_path):
    hosted = HostedWorld(preset, tmp_path)
    run(hosted.world, 30)
    hosted.advance(0)
    view = hosted.view()
    assert view["tick"] == 31 and len(json.dumps(view)) < 900_000
    for cell, number in list(zip(view["creatures"]["cell"], view["creatures"]["genotype"], strict=True))[:50]:
        slot = hosted.world.grid.creatures["genotype"][cell]
        assert genome_of(view["code"][str(number)]) == hosted.world.genotypes.genomes[slot]
        assert str(number) in view["births"]
    hosted.save()
    assert HostedWorld(preset, tmp_path).view() == view


def test_the_operator_sets_the_levels(tmp_path):
    hosted = HostedWorld("ales", tmp_path)
    island = hosted.world.grid.islands[0]
    oxygen, nutrients = island["free_oxygen"], island["free_nutrients"]
    hosted.steer({"food": 1, "oxygen": 0.25, "nutrients": 0.5})
    assert (island["food_percent"], island["free_oxygen"]) == (200, oxygen / 4)
    assert hosted.world.grid.ground["nutrients"].sum() + island["free_nutrients"] == nutrients / 2


def test_a_dead_world_gives_way_to_a_new_one(tmp_path):
    hosted = HostedWorld("apilar", tmp_path)
    hosted.steer({"food": 0})
    hosted.advance(60)
    assert hosted.view()["creatures"]["cell"] == [] == hosted.champions()
    hosted.advance(0)
    assert (hosted.view()["tick"], hosted.world.population) == (1, 1)


def test_an_unreadable_save_is_set_aside(tmp_path):
    (tmp_path / "world-apilar.npz").write_bytes(b"rubbish")
    assert HostedWorld("apilar", tmp_path).world.population == 1
    assert (tmp_path / "world-apilar.unreadable").read_bytes() == b"rubbish"
