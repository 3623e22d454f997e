from dataclasses import replace
from functools import cache
from math import gcd
from pathlib import Path
from random import Random

import pytest

import hill
import mars
from evolver.designs import catalogue_for, designs_for
from evolver.designs.steps import strides
from evolver.genome.templates import Template
from mars import Rules
from mars.trace import trace_round

HILLS = ("88", "icws", "lp", "tinylp")
STARTERS = Path(hill.__file__).parent / "koth" / "starters"
SITTING_DUCK = "jmp 0"


@cache
def warriors_for(rules):
    return {name: mars.assemble(source, rules) for name, source in designs_for(rules).items()}


def score(warrior, rival_source, rules, rounds=10):
    rival = mars.assemble(rival_source, rules)
    wins, ties, _ = mars.fight([warrior, rival], rules, rounds, rules.min_distance + 17, threads=1).tallies[0]
    return 100 * (3 * wins + ties) / rounds


def custom_rules(seed):
    rng = Random(seed)
    size = rng.randrange(600, 12_000)
    kind = {"dialect": "88"} if seed % 2 else {"max_processes": rng.randrange(4, 33)}
    return Rules(size, 10 * size, max_length=rng.randrange(20, size // 25), **kind)


@pytest.mark.parametrize("key", HILLS)
def test_every_recipe_fits_its_hills(key):
    rules = Rules.named(key)
    assert set(designs_for(rules)) == {recipe.name for recipe in catalogue_for(rules).recipes(rules)}


@pytest.mark.parametrize("key", HILLS)
def test_every_design_can_kill_a_sitting_duck(key):
    rules = Rules.named(key)
    scores = {name: score(warrior, SITTING_DUCK, rules) for name, warrior in warriors_for(rules).items()}
    assert {name for name, points in scores.items() if points < 150} == set()


@pytest.mark.parametrize("key", HILLS)
def test_the_best_design_beats_the_basic_starters(key):
    rules = Rules.named(key)
    best = next(iter(warriors_for(rules).values()))
    sources = [path.read_text(encoding="utf-8") for path in sorted(STARTERS.glob("basic/*.red"))]
    assert sum(score(best, source, rules, 30) for source in sources) / len(sources) > 170


@pytest.mark.parametrize("key", ["88", "lp"])
def test_tuning_a_constant_moves_fields_without_assembling_again(key):
    rules = Rules.named(key)
    for name, source in designs_for(rules).items():
        assert Template(name, source, rules)._slopes is not None, name


@pytest.mark.parametrize("seed", range(12))
def test_custom_rules_get_several_designs_and_most_of_them_work(seed):
    rules = custom_rules(seed)
    scores = [score(warrior, SITTING_DUCK, rules, 6) for warrior in warriors_for(rules).values()]
    assert len(scores) >= 6
    assert sum(points >= 150 for points in scores) > len(scores) / 2


@pytest.mark.parametrize(
    ("rules", "name"),
    [
        (Rules.named("icws"), "dwarf-imps"),
        (Rules(5040, dialect="88"), "dwarf-imps"),
        (Rules.named("tinylp"), "paper-imps"),
        (Rules(6000, max_processes=16), "paper-imps"),
    ],
)
def test_imps_walk_in_any_core(rules, name):
    warrior = warriors_for(rules)[name]
    turns = trace_round([warrior], rules, max_turns=1000).turns
    imp_turns = turns[turns["origin"] == warrior.labels["imp"]]
    assert len(set(imp_turns["address"])) > 50


def test_the_switch_tries_the_vampire_after_four_losses_and_then_goes_back():
    rules = Rules.named("lp")
    warrior = warriors_for(rules)["paper-or-vampire"]
    # With an empty cell in place of each part's first line, every round is lost.
    code = list(warrior.code)
    code[warrior.labels["start"]] = code[warrior.labels["hunt"]] = mars.assemble("dat 0, 0", rules).code[0]
    warriors = [replace(warrior, code=tuple(code)), mars.assemble(SITTING_DUCK, rules)]
    ends = [trace_round(warriors, rules, index, 4000).deaths()[0].address for index in range(6)]
    assert ends == [warrior.labels[label] for label in ["start"] * 4 + ["hunt", "start"]]


@pytest.mark.parametrize("dialect", ["88", "94"])
def test_five_lines_are_enough_for_a_design(dialect):
    assert designs_for(Rules(80, 800, 8, 5, dialect=dialect))


def test_no_design_needs_p_space_where_there_is_none():
    warriors = warriors_for(Rules(max_processes=8, dialect="94nop"))
    assert "paper" in warriors
    assert "paper-or-vampire" not in warriors


@pytest.mark.parametrize("size", [800, 8000, 8192, 55_440])
@pytest.mark.parametrize("spacing", [1, 2, 5])
def test_strides_reach_every_cell_of_their_pattern(size, spacing):
    low, high, by, period = strides(size, spacing)
    periods = [size // gcd(stride, size) for stride in range(low, high + 1, by) if stride % 11]
    assert set(periods) == {period}
    assert period >= size // spacing
