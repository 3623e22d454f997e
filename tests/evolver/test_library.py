import re
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import mars
from evolver.library import evolve
from tests.support.evolver import NANO, OPPONENTS

PAGE = (Path(__file__).parents[2] / "docs/evolver-library.md").read_text(encoding="utf-8")
FIRST_EXAMPLE, OWN_FITNESS_EXAMPLE = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


def test_the_first_example_runs_as_a_plain_script(tmp_path):
    (tmp_path / "breed.py").write_text(FIRST_EXAMPLE)
    ran = subprocess.run([sys.executable, tmp_path / "breed.py"], capture_output=True, text=True, check=True)
    assert ran.stdout.count(";name Bred nano 1-") == 1
    assert not ran.stderr


def test_the_example_with_its_own_fitness_and_children_does_what_it_says():
    example = {}
    exec(OWN_FITNESS_EXAMPLE, example)
    result, fitness = example["result"], example["fitness"]
    assert [best.score for best in result.families] == [fitness(best.warrior) for best in result.families]
    assert result.champion.score >= fitness(mars.assemble(example["ask"]("")[0], NANO))
    assert [program for program, _ in result.refused] == ["Certainly! Here is a warrior."] * 5


def test_any_fitness_is_climbed_in_the_callers_thread_and_a_seed_repeats():
    callers = set()

    def fitness(warrior):
        callers.add(threading.get_ident())
        return -sum(abs(line.b - 33) for line in warrior.code) - 50 * (5 - len(warrior.code))

    short, long, again = (evolve(NANO, fitness=fitness, generations=count, seed=1) for count in (1, 25, 25))
    assert short.champion.score < long.champion.score
    assert long.champion.source == again.champion.source
    assert callers == {threading.get_ident()}


def test_without_mutation_a_given_child_can_take_the_crown():
    shown = []

    def children(families):
        shown.append(families)
        return [mars.assemble("jmp 0, 77\n", NANO), mars.assemble("jmp 0\n", mars.Rules())][: len(shown) - 1]

    def fitness(warrior):
        return 100 * ([line.b for line in warrior.code] == [77])

    result = evolve("nano", fitness=fitness, children=children, mutate=False, generations=3, seed=1)
    assert (result.champion.operator, result.champion.score) == ("given", 100)
    assert not shown[0]
    assert shown[2][0] == result.champion
    assert "does not fit these rules" in result.refused[0].reason


def test_minutes_end_a_run_whose_fitness_never_fights():
    assert evolve("nano", fitness=lambda warrior: 1, minutes=0.001).champion.score == 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"generations": None}, "say when to stop"),
        ({"generations": 0}, "more than 0"),
        ({"opponents": []}, "no opponent"),
        ({"opponents": "mov 0, 1"}, "a list of warriors"),
        ({"fitness": len}, "not both"),
        ({"opponents": [], "fitness": lambda warrior: float("nan")}, "finite number"),
        ({"opponents": [], "fitness": lambda warrior: None}, "finite number"),
        ({"children": lambda families: "mov 0, 1"}, "children must return a list"),
        ({"mutate": False}, "give a function"),
    ],
)
def test_wrong_settings_say_what_is_wrong(settings, message):
    with pytest.raises((ValueError, TypeError), match=message):
        evolve("nano", **{"opponents": OPPONENTS.values(), "generations": 1, **settings})


@pytest.mark.parametrize(
    ("key", "source"), [("88", "mov.ab }1, *2"), ("88", "mov.x 1, 2"), ("94nop", "ldp 1, 2")]
)
def test_a_child_from_another_dialect_is_refused(key, source):
    child = mars.assemble(source, mars.Rules())
    settings = {"templates": False, "mutate": False, "generations": 1}
    result = evolve(
        key, fitness=lambda warrior: warrior.code == child.code, children=lambda _: [child], **settings
    )
    assert [each.program for each in result.refused] == [child]
