import random

import pytest

from hill.koth import judge
from hill.koth.admin import change_terms, remove_warrior
from hill.rules import totals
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
def test_a_challenge_that_pushes_nobody_off_reads_no_scorecard(database, monkeypatch):
    monkeypatch.setattr(totals, "SMALLEST_HILL", 2)
    make_hill(database, size=None)
    fill(database, map(bomber, range(4)))
    monkeypatch.setattr(judge, "scorecards_of", None)
    assert challenge(database, bomber(4)).entered
