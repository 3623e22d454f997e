import random

import numpy as np
import pytest

import mars
from mars.batch import Roster, fight_pairs
from mars.trace import trace_round
from tests.support.generated import random_warrior

NANO = mars.Rules.named("nano")
WARRIORS = [random_warrior(random.Random(seed), NANO) for seed in range(30)]
ROSTER = Roster.of(WARRIORS, NANO)


@pytest.mark.parametrize(("rounds", "permute"), [(1, False), (57, False), (57, True), (142, True)])
@pytest.mark.parametrize("threads", [1, 3])
def test_each_row_is_that_pairs_own_match(rounds, permute, threads):
    rng = np.random.default_rng(rounds)
    pairs, positions = rng.integers(0, 30, (200, 2)), rng.integers(5, 10**6, 200)
    rows = fight_pairs(ROSTER, pairs, rounds, positions, permute, threads)
    assert rows[:, :3].tolist() == [
        mars.fight([WARRIORS[a], WARRIORS[b]], NANO, rounds, position, permute).tallies[0]
        for (a, b), position in zip(pairs.tolist(), positions.tolist(), strict=True)
    ]


def test_turns_count_the_whole_round_even_when_a_tie_is_seen_early():
    rows = fight_pairs(ROSTER, [(a, b) for a in range(30) for b in range(30)], 1, 40)
    traces = [trace_round([a, b], NANO, 0, 40) for a in WARRIORS for b in WARRIORS]
    assert rows[:, 3].tolist() == [len(trace.turns) for trace in traces]


def test_no_pairs_give_no_rows():
    assert fight_pairs(Roster.of([], NANO), [], 10, 40).shape == (0, 4)


@pytest.mark.parametrize("pairs", [[(0, 30)], [(-1, 0)], [(0, 1, 2)], [0, 1]])
def test_pairs_outside_the_roster_are_refused(pairs):
    with pytest.raises(mars.RulesError):
        fight_pairs(ROSTER, pairs, 1, 40)


@pytest.mark.parametrize(
    ("cell", "length"), [((0, 0, 0), 3), ((0, 0, 0), -1), ((-1, 0, 0), 1), ((0, 2**16, 0), 1)]
)
def test_arrays_that_would_lead_outside_the_core_are_refused(cell, length):
    with pytest.raises(mars.RulesError, match="index 0"):
        fight_pairs(Roster(NANO, [[cell, cell]], [length], [0]), [(0, 0)], 1, 40)
