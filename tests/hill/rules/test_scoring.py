import random
import statistics

import numpy as np
import pytest

from hill.rules.kinds import MatchResult
from hill.rules.kinds.duels import DUEL, DuelResults
from hill.rules.scoring import points_by_outcome
from hill.rules.terms import Terms
from hill.tournaments.round_robin import duel_noise
from mars.analysis.margins import margin, margin_text


def duels(terms, results):
    ids = sorted({each for result in results for each in result[:2]})
    return DuelResults(terms, ids, [np.array(results, DUEL)]).table(ids)


def random_results(count, rounds, rng):
    wins = {(first, second): rng.randint(0, rounds) for first in range(count) for second in range(first)}
    return [(*pair, won, rng.randint(0, rounds - won)) for pair, won in wins.items()]


def test_a_self_fight_counts_as_one_more_opponent():
    terms = Terms.named("94", rounds=250, self_fights=True)
    king, _ = duels(terms, [(2, 1, 247, 1), (2, 2, 108, 34), (1, 1, 0, 250)])
    assert (king.warrior_id, king.score) == (2, pytest.approx(220))


def test_the_older_warrior_wins_an_exact_tie():
    results = DuelResults(Terms.named("nano"), [1, 2], [np.array([(1, 2, 50, 42)], DUEL)])
    assert [row.warrior_id for row in results.table([2, 1])] == [2, 1]
    assert [row.warrior_id for row in results.table([1, 2])] == [1, 2]


def test_the_margin_is_the_standard_error_of_the_rounds_and_one_more_win_and_loss():
    winner, _ = duels(Terms.named("94", rounds=100), [(1, 2, 50, 30)])
    assert (winner.wins, winner.losses, winner.ties) == (50, 20, 30)
    assert winner.margin == pytest.approx(196 * statistics.pstdev([3] * 51 + [1] * 30 + [0] * 21) / 10)


@pytest.mark.parametrize(("count", "ranking"), [(7, "plain"), (101, "koenigstuhl"), (160, "koenigstuhl")])
def test_scores_equal_the_rule_written_out(count, ranking):
    results = random_results(count, 100, random.Random(count))
    points = {}
    for first, second, wins, ties in results:
        points[first, second], points[second, first] = 3 * wins + ties, 3 * (100 - wins - ties) + ties
    order, totals, weight, step = list(range(count)), dict.fromkeys(range(count), 0), 0, 1
    while step == 1 or (ranking == "koenigstuhl" and count // step > 50):
        for warrior in totals:
            rivals = [rival for rival in order[: count // step] if rival != warrior]
            totals[warrior] += statistics.fmean(points[warrior, rival] for rival in rivals) / step
        order = sorted(totals, key=lambda warrior: -totals[warrior])
        weight, step = weight + 1 / step, step + 1

    table = duels(Terms.named("nano", size=None, rounds=100, ranking=ranking), results)
    assert {row.warrior_id: row.score for row in table} == pytest.approx(
        {each: totals[each] / weight for each in order}
    )
    assert [row.score for row in table] == sorted((row.score for row in table), reverse=True)


@pytest.mark.parametrize("rounds", [9, 255, 256, 70_000])
def test_the_size_of_the_blocks_changes_no_table(monkeypatch, rounds):
    terms = Terms.named("nano", size=None, rounds=rounds, ranking="koenigstuhl")
    results, ids = random_results(110, rounds, random.Random(rounds)), range(3, 110)
    scorecards = [np.array([result], DUEL).tobytes() for result in results]
    whole = terms.kind.ranker(ids, scorecards, [])(ids)
    monkeypatch.setattr("hill.rules.kinds.duels.BLOCK_DUELS", 1000)
    assert terms.kind.ranker(ids, scorecards, [])(ids) == whole
    assert sum(row.wins for row in whole) == pytest.approx(sum(row.losses for row in whole))
    won = sum(wins for first, second, wins, _ in results if first == 109 and second >= 3)
    assert next(row.wins for row in whole if row.warrior_id == 109) == pytest.approx(100 * won / rounds / 106)


def test_a_melee_pays_by_the_number_of_survivors():
    assert points_by_outcome(4) == (15, 7, 5, 3, 0)
    tallies = [[2, 0, 3, 5], [0, 5, 3, 2], [0, 5, 3, 2]]
    match = MatchResult(1, 1, 2, 2, 3, [1, 2, 3], tallies)
    shared, sole = (
        Terms.named("94m", rounds=10, sole_survivor=sole).kind.ranker([1, 2, 3], [], [match])([1, 2, 3])
        for sole in (False, True)
    )
    assert [(row.warrior_id, row.score) for row in shared] == [(2, 260), (3, 260), (1, pytest.approx(220))]
    assert [(row.warrior_id, row.score) for row in sole] == [(1, 160), (2, 0), (3, 0)]


@pytest.mark.parametrize("tally", [(10, 0, 0), (0, 10, 0), (0, 0, 10), (3, 3, 4)])
def test_a_hill_and_a_tournament_give_one_margin_which_is_never_zero(tally):
    on_hill = next(
        row for row in duels(Terms.named("94", rounds=10), [(1, 2, *tally[:2])]) if row.warrior_id == 1
    )
    assert on_hill.margin == pytest.approx(
        margin(duel_noise(np.array([tally]), np.array([300, 100, 0]))[0][0, 0])
    )
    assert on_hill.margin > 39


def test_a_small_margin_is_not_shown_as_zero():
    assert [margin_text(each) for each in (0, 0.001, 51.39)] == ["0.0", "0.1", "51.4"]
