import doctest
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import mars
from mars.batch import Roster, fight_pairs
from mars.trace import trace_round

NANO = mars.Rules.named("nano")
IMP = mars.assemble("mov 0, 1", NANO)
PAIR = [IMP, IMP]


def test_the_examples_in_the_manual_print_what_it_shows():
    page = Path(__file__).parents[2] / "docs/library.md"
    examples = doctest.DocTestParser().get_doctest(
        page.read_text("utf-8").replace("```", ""), {}, page.name, None, 0
    )
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert (failed, attempted > 20) == (0, True)


def test_importing_mars_loads_nothing_more():
    script = "import sys; before = set(sys.modules); import mars; print(*set(sys.modules) - before)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["mars"]


def test_a_submodule_needs_no_import_of_its_own():
    subprocess.run([sys.executable, "-c", "import mars; mars.folder.MAX_FILES, mars.trace.TURN"], check=True)


def test_every_name_that_is_offered_exists():
    assert all(getattr(mars, name) is not None for name in mars.__all__)
    assert "fight" in dir(mars) and not hasattr(mars, "flight")


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda: mars.fight(IMP, NANO), "warriors must be a list of Warriors, not the Warrior"),
        (lambda: mars.fight(iter(PAIR), NANO), "warriors must be a list"),
        (lambda: mars.fight([IMP, "mov 0, 1"], NANO), r"warriors\[1\] must be a Warrior, as mars.assemble"),
        (lambda: mars.fight(PAIR, "nano"), "rules must be a Rules, such as mars.Rules.named"),
        (lambda: mars.fight(PAIR, NANO, 1e3), "rounds must be a whole number, not the float"),
        (lambda: mars.fight(PAIR, NANO, position="9"), "position must be a whole number, not the str"),
        (lambda: mars.fight(PAIR, NANO, progress=True), "progress must be a function"),
        (lambda: trace_round(PAIR, NANO, 0.5), "round_index must be"),
        (lambda: fight_pairs(PAIR, [(0, 1)], 1, 9), "roster must be a Roster"),
        (lambda: fight_pairs(Roster.of(PAIR, NANO), [(0, 0.5)], 1, 9), "pairs must hold whole numbers"),
        (lambda: mars.explain(PAIR, NANO, warrior=IMP), "warrior must be a whole number"),
        (lambda: mars.style_of("mov 0, 1", NANO), "warrior must be a Warrior"),
        (lambda: mars.niches_of(IMP, NANO), "warriors must be a list"),
        (lambda: mars.benchmark(IMP, "opponents/", NANO), "opponents must be a list"),
        (lambda: mars.benchmark(IMP, PAIR, NANO, baseline="old.red"), "baseline must be a Warrior"),
        (lambda: mars.score_matrix(PAIR, NANO, formula=3), "formula must be text"),
    ],
)
def test_an_argument_of_the_wrong_type_is_named(call, complaint):
    with pytest.raises(TypeError, match=complaint):
        call()


def test_numpy_s_integers_are_whole_numbers():
    setting = np.int64(4), np.int32(9)
    assert mars.fight(PAIR, NANO, *setting).tallies == mars.explain(PAIR, NANO, *setting).tallies
    assert mars.benchmark(IMP, PAIR, NANO, *setting).score == 100
