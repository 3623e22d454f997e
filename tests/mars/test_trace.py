import collections
import random

import pytest

import mars
from mars.trace import trace_round
from tests.support.generated import random_rules, random_warrior


@pytest.mark.parametrize(("count", "permute"), [(2, False), (2, True), (4, False)])
def test_traced_rounds_add_up_to_the_match(count, permute):
    rng = random.Random(count)
    for _ in range(60):
        rules = random_rules(rng, count)
        warriors = [random_warrior(rng, rules) for _ in range(count)]
        tallies = [[0] * (count + 1) for _ in warriors]
        for index in range(8):
            survivors = trace_round(warriors, rules, index, 77, permute).survivors
            for row, survived in zip(tallies, survivors, strict=True):
                row[sum(survivors) - 1 if survived else count] += 1
        assert tallies == mars.fight(warriors, rules, 8, 77, permute).tallies


def test_a_trace_holds_enough_to_follow_every_queue():
    rng = random.Random(3)
    for _ in range(60):
        rules = random_rules(rng, 3)
        warriors = [random_warrior(rng, rules) for _ in range(3)]
        trace = trace_round(warriors, rules, 2, 77)
        starts = zip(trace.positions, warriors, strict=True)
        queues = [collections.deque([position + warrior.start]) for position, warrior in starts]
        assert trace.turns[0]["warrior"] == trace.first == 2
        for turn in trace.turns:
            assert queues[turn["warrior"]].popleft() == turn["address"]
            queues[turn["warrior"]].extend(address for address in turn["queued"] if address >= 0)
        assert [bool(queue) for queue in queues] == trace.survivors


def test_a_trace_cut_short_still_knows_who_survived():
    rules = mars.Rules()
    warriors = [mars.assemble(source, rules) for source in ("djn 0, #500", "jmp 0")]
    trace = trace_round(warriors, rules, position=4000, max_turns=10)
    assert (len(trace.turns), trace.survivors, trace.positions) == (10, [False, True], [0, 4000])
