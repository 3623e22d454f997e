import pytest

import mars
from evolver.search.methods import Islands
from evolver.search.population import Child, StepResult
from evolver.search.run import Run
from evolver.search.setup import new_state
from tests.support.evolver import genome

RULES = mars.Rules()
WINNER, LOSER = "jmp 0\n", "dat 0, 0\n"
OPPONENT = "nop 0\ndat 0, 0\n"  # it outlives only LOSER


def run_with_leaders(monkeypatch, *claims):
    """A generation for each (source, score), in which the method names that warrior as its leader."""
    run = Run(new_state("", RULES, [genome(OPPONENT, RULES)], seed=1, use_templates=False), 1)
    leaders = {
        (source, score): run.context.admit(Child(genome(source, RULES), "given"), score)._replace(
            family="imp"
        )
        for source, score in claims
    }

    def step(method, context):
        return StepResult([], 1, [[0.0]], confirmed=[leaders[claims[context.generation]]])

    monkeypatch.setattr(Islands, "step", step)
    return run


@pytest.mark.parametrize(
    ("holder", "challenger", "lead", "champion"),
    [(WINNER, LOSER, 2, WINNER), (LOSER, WINNER, 2, WINNER), (WINNER, LOSER, 20, LOSER)],
)
def test_only_a_clear_lead_takes_the_title_without_a_playoff(holder, challenger, lead, champion, monkeypatch):
    run = run_with_leaders(monkeypatch, (holder, 150), (challenger, 150 + lead))
    run.until(generation=2)
    assert run.state.champion.individual.genome == genome(champion, RULES)


def test_a_leader_that_lost_its_playoff_gets_no_second_one(monkeypatch):
    run = run_with_leaders(monkeypatch, (WINNER, 150), (LOSER, 152), (LOSER, 152))
    run.until(generation=2)
    rounds = run.state.work.rounds
    run.until(generation=3)
    assert run.state.work.rounds == rounds > 0
    assert run.state.champion.individual.score == 150
