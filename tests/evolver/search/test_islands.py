import json
from random import Random

import pytest

import mars
from evolver.genome.families import families_of
from evolver.genome.gene_pool import GenePool
from evolver.search.methods.islands.hall import PLACES_FOR_A_FAMILY, by_family, with_entries
from evolver.search.methods.islands.island import Island
from evolver.search.methods.islands.promise import promises
from evolver.search.population import Individual
from evolver.search.run import Run
from evolver.search.setup import new_state
from evolver.search.state import load_checkpoint, save_checkpoint
from tests.support.damage import damaged, use_checkpoint
from tests.support.evolver import NANO, genome, opponents, small_state


@pytest.fixture(scope="module")
def state():
    state = small_state()
    Run(state, 1).until(generation=12)
    return state


def test_a_run_keeps_a_champion_of_each_family_with_its_true_score(state):
    champions = [champion.individual for champion in state.family_champions.values()]
    genomes, context = [each.genome for each in champions], Run(state, 1).context
    assert len(champions) > 5
    assert families_of(genomes, NANO) == list(state.family_champions)
    assert [each.score for each in champions] == context.arena.score(genomes, context.fixed_sample(16_000))
    assert [each.score for each in champions] == sorted((each.score for each in champions), reverse=True)
    assert champions[0] == state.champion.individual


def test_an_island_keeps_to_its_family(state):
    assert len(state.method.generations) > 1
    for island in state.method.islands:
        assert set(families_of([member.genome for member in island.members], NANO)) == {island.family}


def test_polish_lets_families_share_an_island_and_still_names_their_champions(tmp_path):
    state = small_state("polish")
    Run(state, 1).until(generation=1)
    assert any(len({member.family for member in island.members}) > 1 for island in state.method.islands)
    genomes = [champion.individual.genome for champion in state.family_champions.values()]
    assert families_of(genomes, NANO) == list(state.family_champions)
    save_checkpoint(state, tmp_path / "saved")
    assert load_checkpoint(tmp_path / "saved") == state


def test_a_weak_family_keeps_its_places_in_the_hall_beside_a_strong_one():
    pool, rng = GenePool(NANO), Random(1)
    entries = [
        Individual(number, pool.genome(rng), rng.random() + 100 * (number % 2), family="ab"[number % 2])
        for number in range(200)
    ]
    families = by_family(with_entries([], entries))
    assert [len(members) for members in families.values()] == [PLACES_FOR_A_FAMILY] * 2
    assert families["a"][0] == max(entries[::2], key=lambda entry: entry.score)


def test_only_the_best_of_relatives_stays_in_the_hall():
    first, better, worse = (
        Individual(step, genome(f"add #{step}, 3\nmov 2, @2\njmp -2\n"), score, family="stone")
        for step, score in ((4, 100), (8, 120), (12, 110))
    )
    assert with_entries([first], [better, worse]) == [better]


def test_time_goes_to_a_family_that_rises_and_leaves_one_that_has_stopped():
    def favourite(records, generations, islands=()):
        claims = promises(records, generations, islands, has_templates=False)
        return max(claims, key=claims.get)

    assert favourite({"clear": 150, "imp": 140}, {"clear": 100, "imp": 100}) == "clear"
    assert favourite({"clear": 150, "imp": 140}, {"clear": 1000, "imp": 100}) == "imp"
    assert favourite({"clear": 165, "imp": 140}, {"clear": 1000, "imp": 100}) == "clear"
    assert favourite({"clear": 150, "imp": 149}, {}, [Island(family="clear")]) == "imp"


def test_every_template_gets_its_turn():
    rules = mars.Rules(800, 20_001, 64, 20)
    state = new_state("", rules, opponents(rules)[1:2], seed=1)
    state.templates = dict(list(state.templates.items())[:5])
    state.method.size = 0
    run = Run(state, 1)
    run.until(generation=1)
    assert 0 < len(state.method.hall) < 5
    run.until(generation=2)
    assert {member.tuning.template for member in state.method.hall} == set(state.templates)


def test_a_checkpoint_keeps_the_whole_state_and_any_damage_is_refused_or_harmless(state, tmp_path):
    save_checkpoint(state, tmp_path / "whole")
    assert load_checkpoint(tmp_path / "whole") == state
    saved, rng = json.loads((tmp_path / "whole").read_bytes()), Random(1)
    contents = [saved | {part: damaged(saved[part], rng)} for part in ("method", "family_champions") * 10]
    assert {use_checkpoint(json.dumps(each).encode(), tmp_path) for each in contents} == {False, True}
