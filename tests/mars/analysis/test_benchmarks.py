import dataclasses
import json
import random

import numpy as np
import pytest

import mars
from tests.support.generated import random_warrior

NANO = mars.Rules.named("nano")
DUCK, IMP, CLEAR = (mars.assemble(text, NANO) for text in ("jmp 0", "mov 0, 1", "mov 2, <-1\njmp -1\ndat 0"))
CANDIDATES = (random_warrior(random.Random(seed), NANO) for seed in range(30))
OPPONENTS = [DUCK, IMP, CLEAR, *(each for each in CANDIDATES if not each.uses_pspace)]


def bomber(start, cells):
    """Bombs that many cells from `start` on, and then waits."""
    return mars.assemble(f"mov 3, >3\ndjn -1, #{cells}\njmp 0\ndat 0, {start}", NANO)


def test_each_row_is_a_match_that_fight_repeats_under_any_formula():
    result = mars.benchmark(CLEAR, OPPONENTS, NANO, 50, NANO.min_distance, formula="10-3*S")
    for row, opponent in zip(result.opponents, OPPONENTS, strict=True):
        tallies = mars.fight([CLEAR, opponent], NANO, 50, *row.positions).tallies
        assert [row.wins, row.ties, row.losses] == tallies[0]
        assert row.score == 2 * mars.scores(tallies, "10-3*S")[0]
        assert row.positions != [NANO.min_distance]
    assert result.score == pytest.approx(np.mean([row.score for row in result.opponents]))
    assert json.loads(json.dumps(dataclasses.asdict(result)))["difference"] is None


def test_subtotals_are_the_means_of_their_members():
    result = mars.benchmark(CLEAR, [IMP, CLEAR, IMP], NANO, 30, 9, groups=["old", "new", "new"])
    first, second, third = result.opponents
    assert [(each.name, each.opponents, each.score) for each in result.groups] == [
        ("new", 2, pytest.approx((second.score + third.score) / 2)),
        ("old", 1, first.score),
    ]
    assert [(each.name, each.opponents) for each in result.styles] == [("clear", 1), ("imp", 2)]
    assert result.styles[1].margin == pytest.approx(np.hypot(first.margin, third.margin) / 2)


def test_margins_cover_the_exact_score_even_against_opponents_that_are_alike():
    warrior, ducks = bomber(10, 30), [DUCK] * 10
    exact = mars.benchmark(warrior, ducks, NANO, permute=True)
    assert exact.margin == 0
    runs = [mars.benchmark(warrior, ducks, NANO, 40, position, styles=False) for position in range(10, 410)]
    assert 0.92 < np.mean([abs(run.score - exact.score) <= run.margin for run in runs]) < 0.99


def test_equal_warriors_are_called_different_at_most_5_times_in_100():
    near, far, ducks = bomber(5, 25), bomber(40, 25), [DUCK] * 3
    assert mars.benchmark(near, ducks, NANO, permute=True, baseline=far).verdict == "equal"
    setting = {"baseline": far, "styles": False, "threads": 1}
    verdicts = [mars.benchmark(near, ducks, NANO, 30, at, **setting).verdict for at in range(10, 2010)]
    assert 0 < len(verdicts) - verdicts.count("unclear") <= 0.05 * len(verdicts)


def test_a_comparison_plays_on_until_a_small_difference_is_clear():
    old, new, seen = bomber(10, 30), bomber(10, 31), []
    result = mars.benchmark(new, [DUCK], NANO, 50, 9, baseline=old, max_matches=256, progress=seen.append)
    assert result.verdict == "better" and 1 < result.matches < 256
    assert abs(result.difference - 200 / 71) < result.difference_margin < result.margin
    assert seen == sorted(seen) and seen[-1] == 2 * 50 * result.matches
    assert mars.benchmark(old, [DUCK], NANO, 50, 9, baseline=new, max_matches=256).verdict == "worse"


def test_a_comparison_ends_with_its_budget():
    result = mars.benchmark(CLEAR, OPPONENTS, NANO, 10, 9, baseline=CLEAR, max_matches=5)
    assert (result.verdict, result.matches, result.difference) == ("unclear", 5, 0)
    assert {row.wins + row.ties + row.losses for row in result.opponents} == {50}


def test_the_score_matrix_has_both_sides_of_each_match():
    warriors = OPPONENTS[:5]
    matrix = mars.score_matrix(warriors, NANO, permute=True)
    for (row, column), score in np.ndenumerate(matrix):
        tallies = mars.fight([warriors[row], warriors[column]], NANO, permute=True).tallies
        assert score == pytest.approx(100 * mars.scores(tallies)[0] / 142)


@pytest.mark.parametrize(
    ("opponents", "setting", "complaint"),
    [
        ([], {}, "at least one opponent"),
        ([IMP], {"rounds": 0}, "at least 1 round"),
        ([IMP], {"groups": ["a", "b"]}, "a name for each"),
        ([IMP], {"max_matches": 0}, "max_matches"),
        ([IMP], {"position": 1}, "position must be"),
    ],
)
def test_a_benchmark_that_cannot_be_scored_is_refused(opponents, setting, complaint):
    with pytest.raises(mars.RulesError, match=complaint):
        mars.benchmark(IMP, opponents, NANO, **setting)
