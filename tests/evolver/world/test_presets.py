"""The rules that set each preset apart."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import mars
from evolver.world import census, grid
from evolver.world.behaviour import STYLES, Observer, offspring_of, rough_style_of
from evolver.world.presets import PRESETS
from evolver.world.presets.ales import ALGAE, GRAZER, HUNTER
from evolver.world.presets.apilar import ANCESTOR
from evolver.world.settings import IslandSettings, WorldError
from tests.support.worlds import IMP, NANO, SUICIDE, genome_of, run, small_world, world_of

SILK = "spl 2\nspl 1\nsilk spl @0, 21\nmov }silk, >silk\ndjn.f -1, <54"
STONE = "mov 3, 34\nadd #35, -1\njmp -2\ndat 0, 0"
SHORT_ANCESTOR = ANCESTOR.replace("#12", "#4")  # leaves its last line behind


def child_of(source, rules=NANO):
    genome = genome_of(source, rules)
    return offspring_of(genome, Observer(rules).watch(genome))


def populations(world):
    return [row["population"] for row in census.rows(world)]


@pytest.mark.parametrize(
    ("source", "style"),
    [
        (SILK, "paper"),
        (ANCESTOR, "paper"),
        (STONE, "stone"),
        ("add.ab #4, #12\njmz.f -1, @-1\nmov 2, >-2\njmp -1", "scanner"),
        (IMP, "imp"),
        ("spl #0, 5\nmov 2, >-1\njmp -1", "clear"),
        (SUICIDE, "other"),
        ("jmp 0", "other"),
    ],
)
def test_styles(source, style):
    genome = genome_of(source)
    assert STYLES[rough_style_of(genome, Observer(NANO).watch(genome))] == style


@pytest.mark.parametrize("key", ["nano", "tiny", "94nop"])
def test_the_ancestor_breeds_true(key):
    rules = mars.Rules.named(key)
    assert child_of(ANCESTOR, rules) == (genome_of(ANCESTOR, rules), 28)


@pytest.mark.parametrize(
    "source", [IMP, STONE, ANCESTOR.replace("spl", "jmp"), ANCESTOR.replace("mov.i", "mov.f")]
)
def test_there_is_no_child_without_a_copy_and_a_process_of_its_own(source):
    assert child_of(source) is None
    with pytest.raises(WorldError, match="cannot breed"):
        small_world("apilar", founders=[source])


def test_a_child_is_what_its_parent_wrote():
    world = run(small_world("apilar", "mutation_chance=0", founders=[SHORT_ANCESTOR]), 50)
    parent = genome_of(SHORT_ANCESTOR)
    assert [genome.code for genome in world.genotypes.genomes.values()] == [parent.code, parent.code[:4]]


def test_copy_errors_overwrite_insert_and_delete():
    world = run(small_world("apilar", "mutation_chance=0.5", "death_chance=0.1", "turns_per_tick=8"), 600)
    assert {"new_line", "insert_line", "delete_line"} <= {
        b.operator for b in world.state.lineage.births.values()
    }


def test_growth_needs_nutrients():
    assert run(small_world("apilar", "nutrients=0", "death_chance=0"), 200).population == 1


def test_a_faster_replicator_takes_over():
    founders = [ANCESTOR, ANCESTOR.replace("#12", "#5")]
    world = run(small_world("apilar", "meet_chance=0", "mutation_chance=0", founders=founders), 1500)
    slow, fast = populations(world)
    assert slow == 0 < fast


def test_without_death_breeding_stops():
    world = run(small_world("apilar", "meet_chance=0", "death_chance=0", "mutation_chance=0"), 1000)
    births = world.grid.islands["births"].sum()
    assert run(world, 200).grid.islands["births"].sum() == births == 143


def test_food_blows_in_and_doubles_at_its_chances():
    world = world_of(
        "organisms", changes=["width=100", "height=100", "food_chance=0.2", "doubling_chance=0.5"]
    )
    food = world.grid.ground["food"]
    assert run(world, 1).grid.ground["food"].mean() == pytest.approx(0.2, abs=0.02)
    food[:] = 10
    assert run(world, 1).grid.ground["food"].mean() == pytest.approx(15, abs=0.1)


@pytest.mark.parametrize(("signal_chance", "cells"), [(1, [14, 25]), (0, [13, 14])])
def test_kin_signal_food_that_a_creature_cannot_see(signal_chance, cells):
    changes = ["food_chance=0", "doubling_chance=0", f"signal_chance={signal_chance}"]
    world = world_of("organisms", (13, 0, IMP), (14, 0, IMP), changes=changes)
    world.grid.creatures["move_threshold"] = world.grid.creatures["breed_threshold"] = 1
    world.grid.ground["food"][[14, 26]] = 5
    assert run(world, 1).living.tolist() == cells


def test_plenty_lowers_thresholds_within_a_life():
    world = world_of("organisms", (13, 0, IMP), changes=["max_energy=5000"])
    world.grid.ground["food"] = 20
    [creature] = run(world, 5).grid.creatures[world.living]
    assert (creature["move_threshold"], creature["breed_threshold"]) == pytest.approx((0.45, 0.45))


@pytest.mark.parametrize("step", [0, 0.02])
def test_thresholds_are_inherited_with_mutation(step):
    world = run(
        small_world("organisms", "learning_step=0", f"threshold_step={step}", "food_chance=0.05"), 100
    )
    assert (len(np.unique(world.grid.creatures["breed_threshold"][world.living])) > 1) == bool(step)


@pytest.mark.parametrize(
    ("eater", "eaten", "left"),
    [
        ((GRAZER, IMP), (ALGAE, SUICIDE), [0, 1, 0]),
        ((GRAZER, IMP), (ALGAE, IMP), [0, 1, 0]),
        ((GRAZER, SUICIDE), (ALGAE, IMP), [1, 1, 0]),
        ((HUNTER, IMP), (GRAZER, SUICIDE), [0, 0, 1]),
        ((HUNTER, IMP), (ALGAE, SUICIDE), [1, 0, 1]),
    ],
)
def test_each_level_eats_the_one_below_unless_that_wins(eater, eaten, left):
    assert (
        populations(run(world_of("ales", (0, *eater), (1, *eaten), changes=["ambush_chance=0"]), 1)) == left
    )


def test_winning_does_not_save_ambushed_prey():
    world = world_of("ales", (0, GRAZER, SUICIDE), (1, ALGAE, IMP), changes=["ambush_chance=1"])
    assert populations(run(world, 1)) == [0, 1, 0]


def test_algae_make_oxygen_and_use_nutrients():
    world = small_world("ales", "grazer_share=0", "hunter_share=0")
    world.adjust("oxygen", 0)
    island = world.grid.islands[0]
    nutrients = island["free_nutrients"]
    run(world, 10)
    assert island["free_oxygen"] > 0 and island["free_nutrients"] < nutrients


def test_unchecked_grazers_boom_and_then_all_die():
    changes = [
        "hunter_share=0",
        "grazer_share=0.05",
        "prey_each=0",
        "appetite=1",
        "breath=1",
        "choking_cost=1",
    ]
    world = small_world(
        "ales", *changes, "meet_chance=0", "ambush_chance=1", "nutrients=8", "width=24", "height=24"
    )
    first = populations(world)[GRAZER]
    grazers = [populations(run(world, 25))[GRAZER] for _ in range(80)]
    assert max(grazers) > 5 * first and world.population == 0


def test_the_manual_gives_every_setting_and_its_default():
    manual = (Path(__file__).parents[3] / "docs/worlds.md").read_text(encoding="utf-8")
    for name in IslandSettings.model_fields:
        defaults = " | ".join(str(preset.settings.get(name, "")) for preset in PRESETS.values())
        assert " ".join(f"| `{name}` | {defaults} |".split()) in manual


def test_an_edit_to_the_shared_steps_alone_compiles_a_preset_again(tmp_path):
    def answer_and_cache_hits():
        script = "from preset import step; print(step(), step.stats.cache_hits.total())"
        return subprocess.check_output([sys.executable, "-B", "-c", script], cwd=tmp_path, text=True).split()

    shared = Path(grid.__file__).read_text()
    (tmp_path / "grid.py").write_text(shared)
    (tmp_path / "preset.py").write_text("from grid import NONE, compiled\n@compiled\ndef step(): return NONE")
    assert [answer_and_cache_hits() for _ in range(2)] == [["-1", "0"], ["-1", "1"]]
    (tmp_path / "grid.py").write_text(shared.replace("NONE = -1", "NONE = -2"))
    assert answer_and_cache_hits() == ["-2", "0"]
