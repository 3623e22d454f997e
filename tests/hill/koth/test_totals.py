import random

import pytest

from hill.koth import judge
from hill.koth.admin import change_terms, remove_warrior
from hill.koth.stored_duels import duels_between
from hill.rules import totals
from hill.rules.kinds.duels import DUEL
from tests.support.hills import bomber, challenge, fill, make_hill, problems, table, work_off


@pytest.mark.parametrize("terms", [{}, {"rounds": 9, "self_fights": True}, {"rounds": 9, "size": 6}])
def test_running_totals_give_the_tables_that_all_pairs_give(database, monkeypatch, terms):
    monkeypatch.setattr(totals, "SMALLEST_HILL", 2)
    hill, rng = make_hill(database, fair_share=False, **terms), random.Random(1)
    for number in range(16):
        challenge(database, bomber(number), publish=True, trial=number % 5 == 4)
        with database.write() as session:
            if number in (6, 11):
                remove_warrior(session, rng.choice(table(database)).warrior_id, True)
            elif number == 12:
                change_terms(session, hill.id, hill.terms.changed(sole_survivor=True), True)
        work_off(database)
    assert not problems(database)
    from_totals = table(database)
    monkeypatch.setattr(totals, "SMALLEST_HILL", 100)
    assert not problems(database)
    with database.write() as session:  # ranks the same results again
        change_terms(session, hill.id, hill.terms.changed(sole_survivor=True, retire_age=99), True)
    work_off(database)
    for fast, slow in zip(from_totals, table(database), strict=True):
        assert (fast.score, fast.margin or 0) == (slow.score, pytest.approx(slow.margin or 0, abs=0.002))


@pytest.mark.both_databases
@pytest.mark.parametrize("size", [None, 4])
def test_warriors_come_and_go_without_a_scorecard_being_read(database, monkeypatch, size):
    monkeypatch.setattr(totals, "SMALLEST_HILL", 2)
    make_hill(database, size=size, fair_share=False, self_fights=True)
    fill(database, map(bomber, range(4)))
    monkeypatch.setattr(judge, "scorecards_of", lambda *_: pytest.fail("it read every pair"))
    first = {row.warrior_id for row in table(database)}
    fill(database, map(bomber, range(4, 9)))
    assert (first <= {row.warrior_id for row in table(database)}) == (size is None)
    with database.write() as session:
        remove_warrior(session, table(database)[1].warrior_id, True)
    work_off(database)
    assert len(table(database)) == (size or 9) - 1
    monkeypatch.setattr(totals, "SMALLEST_HILL", 100)
    assert not problems(database)


def test_totals_are_summed_again_if_a_leaver_s_matches_are_gone(database, monkeypatch):
    monkeypatch.setattr(totals, "SMALLEST_HILL", 2)
    make_hill(database, size=None)
    fill(database, map(bomber, range(5)))
    monkeypatch.setattr(judge, "duels_between", lambda *arguments: duels_between(*arguments)[DUEL.itemsize :])
    with database.write() as session:
        remove_warrior(session, table(database)[1].warrior_id, True)
    work_off(database)
    assert len(table(database)) == 4
    assert not problems(database)


@pytest.mark.both_databases
def test_a_large_koenigstuhl_hill_ranks_as_a_small_one_does(database, monkeypatch):
    monkeypatch.setattr(totals, "SMALLEST_HILL", 2)
    make_hill(database, size=None, ranking="koenigstuhl")
    fill(database, map(bomber, range(5)))
    assert len(table(database)) == 5
    assert not problems(database)
