"""What trials and challenges show of others' private warriors."""

from datetime import timedelta

import pytest
from sqlalchemy import select

import mars
from hill.accounts.accounts import EVOLVER_NAME
from hill.accounts.ownership import Identity, proof_of
from hill.accounts.quotas import spend
from hill.errors import NotFoundError, TryLaterError
from hill.koth import private_tries
from hill.koth.kill import kill_warrior
from hill.koth.matches import find_match
from hill.koth.retention import prune
from hill.rules.terms import Terms
from hill.storage.models import Match, Origin
from hill.storage.models.base import utc_now
from tests.support.hills import (
    account_at,
    at,
    bomber,
    challenge,
    configure,
    fill,
    imp,
    loser,
    make_hill,
    names,
    report,
    send,
    stored_note,
    work_off,
)
from worker.loop import Worker

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("history_replays")]
PRIVATE, PUBLISHED = "Bomber 1", "Bomber 2"


def mixed_hill(database, tries, size=2, **terms):
    configure(database, private_tries_per_day=tries)
    make_hill(database, size=size, **terms)
    fill(database, [bomber(2)], identity=at("publisher"), publish=True)
    return fill(database, [bomber(1)], identity=at("author"))[0]


def met(database, source=None, **options):
    return {each.name for each in challenge(database, source or loser(), **options).opponents}


def test_a_trial_says_who_would_leave_and_nobody_does(database):
    make_hill(database, size=2)
    fill(database, [bomber(1), loser()])
    trial = challenge(database, bomber(2), trial=True)
    assert [(each.name, each.reason) for each in trial.departures] == [("Loser 0", "pushed off")]
    assert names(database) == ["Bomber 1", "Loser 0"]


@pytest.mark.parametrize(("rules", "rounds"), [("nano", 71), ("tiny", 101)])
def test_a_trial_meets_private_warriors_on_a_sample_that_its_options_reproduce(database, rules, rounds):
    mixed_hill(database, 5, rules=rules)
    (receipt,) = fill(database, [bomber(3)], trial=True)
    result, rules = report(database, receipt.challenge), Terms.named(rules).rules
    assert f"sample of {rounds} rounds" in receipt.warnings[0].message
    assert f"sample of {rounds} rounds" in stored_note(database, receipt.challenge)
    assert result.score == pytest.approx(sum(each.score for each in result.opponents) / 2, abs=0.1)
    for rival, number in zip(result.opponents, (2, 1), strict=True):
        options = rival.pmars_options.split()
        assert "-P" not in options
        played, position = (int(options[options.index(flag) + 1]) for flag in ("-r", "-F"))
        again = mars.fight([mars.assemble(bomber(n), rules) for n in (3, number)], rules, played, position)
        assert (played, again.tallies[0]) == (rounds, [rival.wins, rival.ties, rival.losses])


def test_ones_own_private_warriors_cost_no_try_and_are_met_exactly(database):
    own = mixed_hill(database, 1)
    browser = Identity(proofs=frozenset({proof_of(own.warrior)}))
    for _ in range(3):
        result = challenge(database, loser(), identity=browser, trial=True)
        assert ["-P" in each.pmars_options for each in result.opponents] == [True, True]


def test_past_the_allowance_a_trial_leaves_private_warriors_out_until_the_next_day(database):
    mixed_hill(database, 2)
    assert met(database, trial=True) == met(database) == {PRIVATE, PUBLISHED}
    (receipt,) = fill(database, [loser()], trial=True)
    result = report(database, receipt.challenge)
    assert ([each.name for each in result.opponents], result.entered) == ([PUBLISHED], False)
    assert "leaves out 1 private warrior" in receipt.warnings[0].message
    assert "leaves out 1 private warrior" in stored_note(database, receipt.challenge)
    prune(database, utc_now() + timedelta(days=1, seconds=1))
    assert PRIVATE in met(database, trial=True)


def test_a_trial_with_nobody_left_to_meet_is_refused(database):
    configure(database, private_tries_per_day=1)
    make_hill(database)
    fill(database, [imp()], identity=at("author"))
    met(database, trial=True)
    with pytest.raises(TryLaterError, match="private warriors"):
        send(database, loser(), trial=True)


def test_past_the_allowance_a_failed_challenge_keeps_nothing_of_private_warriors(database):
    private = mixed_hill(database, 1)
    met(database, trial=True)
    (receipt,) = fill(database, [loser()])
    result = report(database, receipt.challenge)
    assert [(each.name, each.score) for each in result.opponents] == [(PUBLISHED, result.score)]
    assert "used up" in receipt.warnings[0].message
    with database.read() as session:
        against = select(Match.second_id).where(Match.first_id == receipt.warrior.id)
        assert private.warrior.id not in session.scalars(against).all()


def test_a_match_cannot_be_read_before_its_challenge_is_judged(database, monkeypatch):
    mixed_hill(database, 1)
    receipt = send(database, loser())
    monkeypatch.setattr("worker.loop.settle_complete_jobs", lambda *_, **__: None)
    Worker(database).fight_next()
    with database.read() as session, pytest.raises(NotFoundError):
        find_match(
            session, session.scalars(select(Match.id).where(Match.first_id == receipt.warrior.id)).all()[0]
        )


@pytest.fixture
def few_entries(monkeypatch):
    monkeypatch.setattr(private_tries, "ENTRIES", private_tries.ENTRIES._replace(limit=4))
    return 4


def test_a_class_behind_one_address_can_enter_a_thousand_times_past_its_tries(database):
    mixed_hill(database, 1, size=10)
    school = at("school")
    assert challenge(database, loser(1), identity=school).entered  # the only try
    with database.write() as session:
        for _ in range(999):
            spend(session, private_tries.ENTRIES, school.submitter, utc_now())
    assert challenge(database, loser(2), identity=account_at(database, "school")).entered
    with pytest.raises(TryLaterError, match="limit is 1000"):
        send(database, loser(3), identity=school)


@pytest.mark.parametrize("terms", [{}, {"melee": True, "rounds": 4}])
def test_entering_and_killing_in_turn_runs_out_too(database, terms, few_entries):
    mixed_hill(database, 1, size=3, **terms)
    for _ in range(1 + few_entries):
        (receipt,) = fill(database, [loser()])
        kill_warrior(database, Identity(password=receipt.secret), receipt.warrior.id)
        work_off(database)
    with pytest.raises(TryLaterError, match="private warriors"):
        send(database, loser())


def test_a_burst_cannot_overdraw_the_allowance(database, few_entries):
    mixed_hill(database, 1, size=10)
    results = [report(database, each.challenge) for each in fill(database, map(loser, range(7)))]
    assert [bool(each.opponents) for each in results] == [True] * (1 + few_entries) + [False] * 2
    assert "too often today" in results[-1].error


def test_warriors_sent_before_a_private_one_arrives_pay_too(database):
    configure(database, private_tries_per_day=1)
    make_hill(database, size=1)
    send(database, bomber(1), identity=at("author"))
    receipts = fill(database, map(loser, range(3)))
    assert [len(report(database, each.challenge).opponents) for each in receipts] == [1, 0, 0]


def test_new_accounts_mail_tags_and_the_evolved_label_buy_no_tries(database):
    mixed_hill(database, 1)
    assert PRIVATE in met(database, identity=at("school"), trial=True)
    assert PRIVATE not in met(database, identity=account_at(database, "school"), trial=True)
    assert PRIVATE not in met(database, identity=at("school"), origin=Origin.EVOLVED)
    assert PRIVATE in met(database, identity=account_at(database, "school", days_old=8), trial=True)
    assert PRIVATE in met(database, identity=Identity(mail_address="a+1@example.org"), trial=True)
    assert PRIVATE not in met(database, identity=Identity(mail_address="A+2@example.org"), trial=True)


def test_a_class_that_has_used_its_tries_can_still_enter(database):
    mixed_hill(database, 2, size=5)
    students = [account_at(database, "school") for _ in range(2)]
    for student in students * 2:
        met(database, identity=student, trial=True)
    assert all(challenge(database, imp(n), identity=each).entered for n, each in enumerate(students))


def test_the_servers_own_evolver_has_no_allowance(database):
    mixed_hill(database, 1)
    evolver = account_at(database, "localhost", name=EVOLVER_NAME)
    for _ in range(3):
        assert PRIVATE in met(database, identity=evolver, origin=Origin.EVOLVED)
