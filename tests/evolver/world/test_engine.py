"""The laws that every world obeys."""

from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evolver.genome import lineage
from evolver.world import census
from evolver.world.engine import CONTROL_LIMITS
from evolver.world.grid import NONE
from evolver.world.presets import PRESETS
from evolver.world.settings import IslandSettings
from evolver.world.storage import load_world, save_world
from tests.support.worlds import IMP, SUICIDE, run, small_world, world_of

ANY_PRESET = pytest.mark.parametrize("preset", PRESETS)


def strange_changes(preset, rng):
    """A third of the settings, on either island, far from their usual values."""
    for name, usual in PRESETS[preset].settings.items():
        if rng.random() < 0.3 and not name.endswith("share"):
            if name in ("width", "height"):
                value = rng.randint(3, 12)
            elif IslandSettings.model_fields[name].annotation is int:
                value = rng.randint(1, 3 * int(usual) + 2)
            else:
                value = rng.choice([0, 1, rng.random()])
            yield f"{rng.choice(['', '1.', '2.'])}{name}={value}"


@ANY_PRESET
@settings(max_examples=25, deadline=None, derandomize=True)
@given(seed=st.integers(0, 10**6))
def test_energy_and_matter_balance_after_every_tick(preset, seed):
    rng = Random(seed)
    world = small_world(preset, "islands=2", "migration_chance=0.5", *strange_changes(preset, rng), seed=seed)
    creatures, ground, islands = world.grid[:3]
    matter = world.matter()
    for _ in range(80):
        world.step()
        assert world.energy() == islands["energy_in"].sum() - islands["energy_out"].sum()
        assert world.matter() == matter == islands["matter_in"].sum()
        is_empty = creatures["genotype"] == NONE
        assert not creatures["energy"][is_empty].any() and not creatures["matter"][is_empty].any()
        stores = [creatures["energy"], creatures["matter"], ground["food"], ground["nutrients"]]
        stores += [islands["free_oxygen"], islands["spent_air"], islands["free_nutrients"]]
        assert min(store.min() for store in stores) >= 0
        assert islands["population"].tolist() == np.bincount(ground["island"], ~is_empty).tolist()
        if rng.random() < 0.05:
            control = rng.choice(world.controls)
            world.adjust(control, rng.randint(0, CONTROL_LIMITS[control]))
            matter = world.matter() if control == "nutrients" else matter


@ANY_PRESET
def test_without_food_no_energy_enters_and_all_starve(preset):
    world = small_world(preset)
    world.adjust("food", 0)
    entered = world.grid.islands["energy_in"].sum()
    assert run(world, 1500).population == 0
    assert world.grid.islands["energy_in"].sum() == entered


@ANY_PRESET
def test_a_saved_world_goes_on_exactly_as_the_original(preset, tmp_path):
    world = run(small_world(preset, "islands=2", "migration_chance=0.2", "mutation_chance=0.5"), 150)
    save_world(world, tmp_path / "saved")
    twin = run(load_world(tmp_path / "saved", threads=2), 150)
    assert run(world, 150).population
    assert np.array_equal(twin.grid.creatures, world.grid.creatures)
    assert (census.rows(twin), twin.state.lineage) == (census.rows(world), world.state.lineage)


def test_the_winner_eats_the_loser():
    world = world_of("organisms", (0, 0, IMP), (1, 1, SUICIDE), changes=["food_chance=0"])
    world.grid.creatures["energy"][:2] = 101
    [winner] = run(world, 1).grid.creatures[world.living]
    assert (winner["species"], winner["wins"], winner["energy"]) == (0, 1, 100 + 50)


@pytest.mark.parametrize(("species", "battles"), [(0, 0), (1, 1)])
def test_kin_never_fight_and_a_draw_harms_nobody(species, battles):
    world = run(world_of("organisms", (0, 0, IMP), (1, species, IMP)), 1)
    assert (world.population, world.grid.islands["battles"].sum()) == (2, battles)


def test_islands_wrap_around_and_do_not_touch():
    around = small_world("organisms", "islands=2", "width=4", "height=3").grid.around
    assert around[0].tolist() == [8, 1, 4, 3]
    assert around[23].tolist() == [19, 20, 15, 22]


@pytest.mark.parametrize("chance", [0, 0.5])
def test_only_migration_reaches_another_island(chance):
    changes = ["islands=2", "food_chance=0.1", f"migration_chance={chance}"]
    world = run(world_of("organisms", (0, 0, IMP), changes=changes), 100)
    assert bool(world.grid.islands["population"][1]) == bool(chance)


def test_the_records_of_extinct_genotypes_do_not_pile_up(monkeypatch):
    monkeypatch.setattr(lineage, "REMEMBERED_BIRTHS", 50)
    world = run(small_world("organisms", "mutation_chance=1", "food_chance=0.2"), 1000)
    slots = len(world.grid.traits)
    assert world.state.lineage.last_id > 4 * slots
    assert len(world.state.lineage.births) < 3 * (50 + slots)
    assert len(world.genotypes.genomes) <= slots
