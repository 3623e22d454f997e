import pytest

import mars
from evolver.search.methods import Islands
from evolver.search.methods.islands.playoff import after_playoff
from evolver.search.population import Child, Individual
from evolver.search.run import Run
from evolver.search.setup import new_state
from tests.support.evolver import genome

RULES = mars.Rules()
WINNER, LOSER = genome("jmp 0\n", RULES), genome("dat 0, 0\n", RULES)
OPPONENT = genome("nop 0\ndat 0, 0\n", RULES)  # it outlives only LOSER


def new_run(**settings):
    return Run(new_state("", RULES, [OPPONENT], seed=1, use_templates=False), 1, **settings)


@pytest.mark.parametrize(
    ("champion", "challenger", "claimed", "judged"),
    [
        (WINNER, LOSER, 302, 0),
        (LOSER, WINNER, 302, 302),
        (WINNER, LOSER, 320, 320),
        (WINNER, LOSER, 299, 299),
    ],
)
def test_only_a_narrow_lead_is_put_to_the_test(champion, challenger, claimed, judged):
    contestants = Individual(2, challenger, claimed), Individual(1, champion, 300)
    assert after_playoff(*contestants, new_run().context).score == judged


def test_a_warrior_that_is_no_better_takes_neither_the_title_nor_the_champions_place():
    twin = genome("jmp 0, 1\n", RULES)
    run = new_run(newcomers=lambda: [Child(twin, "given")])
    unlucky = run.context.admit(Child(WINNER, "given"), 298, 1)._replace(family="other")
    run.state.method = Islands(size=0, hall=[unlucky], waiting=[])
    run.until(generation=1)
    assert run.state.method.hall == [run.state.champion.individual] == [unlucky]
