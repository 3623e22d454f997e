import collections
import random

import pytest

import mars
from mars.instruction import EMPTY_CELL
from mars.trace import Death, split_origin, trace_round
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


def random_traces(seed, count):
    rng = random.Random(seed)
    for _ in range(60):
        rules = random_rules(rng, count)
        warriors = [random_warrior(rng, rules) for _ in range(count)]
        yield warriors, trace_round(warriors, rules, 1, 77)


@pytest.mark.parametrize("count", [1, 2, 4])
def test_each_cell_has_the_form_of_the_instruction_that_it_comes_from(count):
    for warriors, trace in random_traces(count, count):
        core, turns = trace.core[:, 0].copy(), len(trace.turns) * 2 // 3
        for turn in trace.turns[:turns]:
            assert core[turn["address"]] == form_at_origin(warriors, turn["origin"])
            if turn["changed"][2] >= 0:
                core[turn["changed"][2]] = turn["cells"][2, 0]
        assert core.tolist() == [form_at_origin(warriors, origin) for origin in trace.origins_after(turns)]


def form_at_origin(warriors, origin):
    place = split_origin(origin)
    return (warriors[place[0]].code[place[1]] if place else EMPTY_CELL).form


def test_a_death_names_who_wrote_the_cell_though_it_was_decremented_since():
    rules = mars.Rules(max_cycles=20)
    bomber = "mov 3, 501\nnop <500\njmp 0\ndat 1, 1"
    warriors = [mars.assemble(source, rules) for source in (bomber, "jmp 2\nnop 0\njmp -1")]
    assert trace_round(warriors, rules, position=500).deaths() == [
        Death(5, 3, 1, 501, instruction=(0, 3), written_turn=0, written_by=0, written_with=(0, 0))
    ]


def test_a_lone_warrior_that_runs_off_its_end_dies_on_empty_core():
    rules = mars.Rules()
    assert trace_round([mars.assemble("nop 0", rules)], rules).deaths() == [
        Death(1, 2, 0, 1, None, None, None, None)
    ]


def test_a_trace_has_pspace_as_the_round_began_and_each_write_to_it():
    rules = mars.Rules(max_cycles=5, pspace_size=4)
    counter = "pin 1\nldp.ab #2, n\nadd #10, n\nstp.b n, #6\nn jmp 0, 0"
    warriors = [mars.assemble(source, rules, warriors=3) for source in (counter, "pin 1\ndat 0", "jmp 0")]
    first, fourth = (trace_round(warriors, rules, index, 500) for index in (0, 3))
    assert first.pspace.tolist() == [[7999, 0, 0, 0]] * 3
    assert fourth.pspace.tolist() == [[2, 0, 30, 0], [0, 0, 30, 0], [2, 0, 0, 0]]
    assert fourth.pspace_owners == [0, 0, 2]
    assert [stored for stored in fourth.turns["stored"].tolist() if stored != [-1, -1]] == [[2, 40]]
