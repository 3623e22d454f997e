import pytest

import mars
from evolver.designs import MOST_DESIGNS, catalogue_for, designs_for, every_design
from evolver.designs.recipe import Recipe, UnfitError
from evolver.designs.tuned import Tuning, nearest_tuning
from evolver.genome.templates import Template

PART = """
{{ tune("step", size // 4) }}
{{ tune("gap", 5, 1, size // 100) }}
{{ tune("own", 3, 1, 9, is_portable=False) }}
start   mov     step, gap+own
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "one.red").write_text(PART)
    (tmp_path / "parts" / "fill.red").write_text("{% for _ in range(room) %}\n dat 1, 1\n{% endfor %}")
    return tmp_path


def built(folder, rules, tuning):
    return Template("x", Recipe("x", "Tests.", ["one", "fill"]).source(folder, rules, tuning), rules)


@pytest.mark.parametrize(
    ("core_size", "values"), [(8000, (1000, 30, 7)), (16_000, (2000, 30, 3)), (800, (100, 5, 3))]
)
def test_tuned_addresses_scale_and_other_values_are_kept_where_they_suit(folder, core_size, values):
    tuning = Tuning(8000, constants={"x": {"step": 1000, "gap": 30, "own": 7}})
    assert built(folder, mars.Rules(core_size), tuning).written == values


def test_a_part_knows_how_many_lines_are_left(folder):
    assert len(built(folder, mars.Rules(max_length=37), Tuning(8000)).genome.code) == 37


def test_a_range_without_values_leaves_the_design_out(folder):
    with pytest.raises(UnfitError):
        built(folder, mars.Rules.named("nano"), Tuning(80))


def test_the_tuning_of_the_nearest_core_is_used(folder):
    for size in (800, 8000):
        Tuning(size, {"x": size}).save(folder)
    assert [nearest_tuning(folder, size).scores["x"] for size in (80, 2000, 3000)] == [800, 800, 8000]


@pytest.mark.parametrize("key", ["tiny", "94"])
def test_designs_come_best_first(key):
    rules = mars.Rules.named(key)
    scores = nearest_tuning(catalogue_for(rules).folder, rules.core_size).scores
    ranked = [scores[name] for name in designs_for(rules)]
    assert ranked == sorted(ranked, reverse=True)
    assert 10 < len(ranked) <= MOST_DESIGNS


@pytest.mark.parametrize("core_size", [1, 2, 7, 30, 80, 200])
def test_rules_of_any_size_get_only_what_fits(core_size):
    rules = mars.Rules(core_size, max_length=max(1, core_size // 8))
    for name, source in every_design(rules).items():
        assert Template(name, source, rules).constants
