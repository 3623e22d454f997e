import dataclasses
import json
import random

import pytest

import mars
from mars.analysis.explanation import Hit
from mars.trace import trace_round
from tests.support.generated import random_rules, random_warrior

RULES = mars.Rules(max_cycles=100)
# Copies its loop and the pointer behind it 50 cells on, and runs there from cycle 5.
BOOTER = """
      mov loop, 50
      mov loop + 1, 50
      mov loop + 2, 50
      jmp 47
loop  nop @2
      jmp -1
      dat 0, 0
"""


def first_loss(*attack):
    """The booter's loss to an opponent at 1000 that waits five cycles, attacks, and later bombs the loop."""
    lines = ["djn 0, #5", *attack, "djn 0, #9", "mov kill, base + 50", "jmp 0", "kill dat 0", "stun spl 0"]
    opponent = "base equ (first - 1000)\nfirst " + "\n".join([*lines, "leap jmp 0"])
    warriors = [mars.assemble(source, RULES) for source in (BOOTER, opponent)]
    [loss] = mars.explain(warriors, RULES, 1, 1000).losses
    return loss


@pytest.mark.parametrize(
    ("attack", "instruction", "weapon"),
    [
        ("mov kill, base + 51", 5, "dat"),
        ("mov stun, base + 52", 6, "stun"),
        ("mov leap, base + 50", 4, "jump"),
        ("mov first, base + 52", 6, "code"),
        ("nop <base + 52", 6, "decrement"),
        ("djn 1, base + 52", 6, "decrement"),
        ("nop 0, }base + 52", 6, "increment"),
        ("add #3, base + 52", 6, "field"),
    ],
)
def test_a_hit_on_booted_code_is_traced_to_the_instruction_it_was_copied_from(attack, instruction, weapon):
    assert first_loss(attack).first_hit == Hit(instruction, 1, 1, cycle=6, weapon=weapon)


def test_a_hit_on_code_left_behind_does_not_count():
    loss = first_loss("mov kill, base + 4")
    assert loss.first_hit == loss.last_hit == Hit(4, by_warrior=1, by_instruction=3, cycle=16, weapon="dat")
    assert loss.died_on == (1, 5)


def test_a_warrior_that_dies_by_itself_was_not_hit():
    warriors = [mars.assemble(source, RULES) for source in ("jmp 0", "nop 0\ndat 0")]
    explanation = mars.explain(warriors, RULES, 2, 1000, warrior=1)
    assert [(each.first_hit, each.last_hit, each.died_on) for each in explanation.losses] == [
        (None, None, (1, 1))
    ] * 2
    assert (explanation.heat, explanation.causes) == ([0, 0], [])
    assert dataclasses.astuple(explanation.rounds[0]) == ("loss", 7000, 2, False)


@pytest.mark.parametrize("count", [1, 2, 2, 4])
def test_every_loss_agrees_with_its_trace(count):
    rng, hits = random.Random(count), 0
    for _ in range(150):
        rules, own = random_rules(rng, count), rng.randrange(count)
        warriors = [random_warrior(rng, rules) for _ in range(count)]
        explanation = mars.explain(warriors, rules, 10, 77, threads=rng.choice([1, 3]), warrior=own)
        lost = [index for index, played in enumerate(explanation.rounds) if played.outcome == "loss"]
        assert [loss.round_index for loss in explanation.losses] == lost
        assert sum(explanation.heat) == sum(cause.losses for cause in explanation.causes)
        for loss in explanation.losses:
            trace = trace_round(warriors, rules, loss.round_index, 77)
            death = [each for each in trace.deaths() if each.warrior == own][-1]
            assert loss.died_on == death.instruction
            last = loss.last_hit
            assert (last and (last.by_warrior, last.by_instruction)) == death.written_with
            if hit := loss.first_hit:
                hits += 1
                turns = trace.turns[(trace.turns["cycle"] == hit.cycle) & (trace.turns["warrior"] != own)]
                assert (hit.by_warrior, hit.by_instruction) in map(mars.trace.split_origin, turns["origin"])
    assert hits > 15 or count == 1


def test_a_sample_is_spread_over_the_distances_and_changes_no_finding():
    nano = mars.Rules.named("nano")
    warriors = [mars.assemble(source, nano) for source in ("jmp 0", "mov 2, <-1\njmp -1\ndat 0")]
    whole, sampled = (mars.explain(warriors, nano, None, 9, True, sample=size) for size in (None, 14))
    assert len(whole.losses) == whole.lost_rounds == sampled.lost_rounds > 130
    assert all(loss in whole.losses for loss in sampled.losses)
    assert {sampled.rounds[loss.round_index].distance // 10 for loss in sampled.losses} >= set(range(1, 7))
    assert json.loads(json.dumps(dataclasses.asdict(sampled)))["heat"] == [14]


def test_the_minimum_distance_does_not_repeat_one_placement():
    warriors = [mars.assemble("jmp 0", RULES)] * 2
    explanation = mars.explain(warriors, RULES, 5, RULES.min_distance)
    assert len({played.distance for played in explanation.rounds}) == 5
    assert (
        trace_round(warriors, RULES, 3, explanation.position).positions[1] == explanation.rounds[3].distance
    )
