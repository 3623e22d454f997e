import random

import pytest

import mars
from mars.batch import Roster, fight_pairs, round_outcomes
from mars.trace import trace_round
from tests.support.generated import random_rules, random_warrior

NANO = mars.Rules.named("nano")


def traced(warriors, rules, index, position, permute):
    trace = trace_round(warriors, rules, index, position, permute)
    movers = trace.turns["warrior"].tolist()
    cycles = movers.count(movers[-1])
    assert trace.turns[-1]["cycle"] == cycles
    survivors = [warrior for warrior, survived in enumerate(trace.survivors) if survived]
    return mars.Round(trace.positions, survivors, cycles, trace.first)


@pytest.mark.parametrize(("count", "permute"), [(1, False), (2, False), (2, True), (3, False), (7, False)])
def test_each_round_s_record_is_what_its_trace_shows(count, permute):
    rng, pspace_matches = random.Random(count), 0
    for _ in range(120):
        rules = random_rules(rng, count)
        warriors = [random_warrior(rng, rules) for _ in range(count)]
        pspace_matches += any(warrior.uses_pspace for warrior in warriors)
        result = mars.fight(warriors, rules, 12, 77, permute, threads=rng.choice([1, 3]), details=True)
        assert result.rounds == [traced(warriors, rules, index, 77, permute) for index in range(12)]
        assert result.tallies == mars.fight(warriors, rules, 12, 77, permute).tallies
    assert pspace_matches > 3


def test_a_tie_that_is_certain_early_still_lasts_every_cycle():
    imps = [mars.assemble("mov 0, 1", NANO)] * 2
    assert {each.cycles for each in mars.fight(imps, NANO, 20, details=True).rounds} == {NANO.max_cycles}


def test_rounds_are_kept_only_on_request_and_within_a_limit():
    imps = [mars.assemble("mov 0, 1", NANO)] * 2
    assert mars.fight(imps, NANO).rounds is None
    assert mars.fight(imps, NANO, 0, details=True).rounds == []
    with pytest.raises(mars.RulesError, match="details can be kept of 5000000 rounds"):
        mars.fight(imps, NANO, 2**31 - 1, details=True)


@pytest.mark.parametrize(("rounds", "permute"), [(1000, False), (3 * 142, True), (500, True)])
@pytest.mark.parametrize("threads", [1, 3])
def test_a_repeated_placement_counts_as_if_it_were_played_again(rounds, permute, threads):
    roster = Roster.of([random_warrior(random.Random(seed), NANO) for seed in range(12)], NANO)
    setting = roster, [(a, b) for a in range(12) for b in range(a)], rounds, 77, permute, threads
    rows, outcomes = fight_pairs(*setting), round_outcomes(*setting)
    assert rows.tolist() == fight_pairs(*setting, play_repeats=True).tolist()
    assert rows[:, :3].tolist() == [[row.count(kind) for kind in range(3)] for row in outcomes.tolist()]


def test_only_the_minimum_distance_is_replaced_by_a_position_that_varies():
    warriors = [mars.assemble("jmp 0", NANO)] * 2

    def distances(position):
        return [each.positions[1] for each in mars.fight(warriors, NANO, 9, position, details=True).rounds]

    assert distances(5) == [5] * 9
    varied = distances(mars.varying_position(5, NANO))
    assert varied[0] == 5 and len(set(varied)) > 5
    assert mars.varying_position(6, NANO) == 6
