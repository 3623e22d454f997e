"""One sender crowds nobody out of the queue or off a hill."""

import random

import pytest

from hill.accounts.ownership import Identity, proof_of
from hill.errors import ConflictError, ForbiddenError, TryLaterError
from hill.koth.admin import change_terms
from hill.koth.hills import find_hill
from hill.koth.kill import kill_warrior
from hill.koth.submit import Channel
from hill.storage.models import Origin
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
    table,
    work_off,
)

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("history_replays")]


def hill_of_losers(database, size=10, **terms):
    make_hill(database, size=size, **terms)
    fill(database, map(loser, range(size)), channel=Channel.IMPORT, publish=True)


def losers_left(database):
    return sum(name.startswith("Loser") for name in names(database))


def test_new_accounts_and_evolved_warriors_share_their_addresss_room(database):
    configure(database, waiting_per_submitter=2)
    make_hill(database)
    send(database, imp(1), identity=account_at(database, "flood"))
    send(database, imp(2), identity=at("flood"), origin=Origin.EVOLVED)
    for options in (
        {"identity": account_at(database, "flood")},
        {"identity": at("flood"), "origin": Origin.EVOLVED},
    ):
        with pytest.raises(TryLaterError, match="2 of your warriors"):
            send(database, imp(3), **options)
    send(database, imp(3), identity=account_at(database, "flood", days_old=8))


def test_new_accounts_share_their_addresss_turn(database):
    make_hill(database)
    for number in range(12):
        send(database, imp(number), identity=account_at(database, "flood"))
    person = send(database, bomber(1), identity=at("home"))
    assert report(database, person.challenge).ahead == 3  # two are running, and the flood has one turn


def test_a_full_queue_refuses_its_heaviest_user_and_never_a_kill(database):
    configure(database, waiting_in_all=4)
    make_hill(database)
    first, *_ = [send(database, imp(number), identity=at("flood")) for number in range(4)]
    for number in range(2):
        send(database, bomber(number), identity=at("home"))
        with pytest.raises(TryLaterError, match="queue is full"):
            send(database, imp(9), identity=at("flood"))
    kill_warrior(database, Identity(password=first.secret, network_address="flood"), first.warrior.id)
    work_off(database)
    assert "Imp 0" not in names(database)


def test_the_evolved_label_does_not_bypass_the_cap_and_classmates_each_have_their_own(database):
    make_hill(database, details={"max_per_submitter": 1})
    student = account_at(database, "school")
    send(database, imp(1), identity=student)
    with pytest.raises(ConflictError, match="each submitter"):
        send(database, imp(2), identity=student, origin=Origin.EVOLVED)
    send(database, imp(2), identity=account_at(database, "school"))


@pytest.mark.parametrize("terms", [{}, {"melee": True, "rounds": 4, "rules": "tiny"}])
def test_a_sender_with_a_fifth_displaces_only_their_own_and_is_told(database, terms):
    hill_of_losers(database, **terms)
    flood = account_at(database, "flood")
    for number in range(5):
        (receipt,) = fill(database, [imp(number)], identity=flood)
    assert losers_left(database) == 8
    assert "only their own" in receipt.warnings[0].message
    assert "only their own" in stored_note(database, receipt.challenge)
    assert challenge(database, imp(9), identity=at("home")).entered
    assert losers_left(database) == 7


def test_a_better_warrior_takes_its_senders_weakest_place_and_a_trial_foretells_it(database):
    hill_of_losers(database, size=5)
    fill(database, [loser(50, ";name Mine").replace("dat", "nop 0\ndat")], publish=True)
    for trial in (True, False):
        result = challenge(database, imp(), trial=trial)
        assert [(each.name, each.reason) for each in result.departures] == [("Mine", "pushed off")]


def test_an_account_keeps_its_share_from_any_address_and_under_the_evolved_label(database):
    hill_of_losers(database, size=5)
    account_id = account_at(database, "one").account_id
    fill(database, [imp(1)], identity=Identity(account_id, network_address="one"))
    fill(database, [imp(2)], identity=Identity(account_id, network_address="two"))
    fill(database, [imp(3)], identity=Identity(account_id, network_address="one"), origin=Origin.EVOLVED)
    assert losers_left(database) == 4


@pytest.mark.parametrize(
    ("terms", "options"), [({"fair_share": False}, {}), ({}, {"channel": Channel.IMPORT})]
)
def test_imports_and_hills_without_the_term_have_no_share(database, terms, options):
    hill_of_losers(database, **terms)
    fill(database, map(imp, range(5)), **options)
    assert losers_left(database) == 5


def test_classmates_with_new_accounts_each_have_a_share(database):
    hill_of_losers(database, size=5)
    for number, identity in enumerate([at("school"), *(account_at(database, "school") for _ in range(3))]):
        (receipt,) = fill(database, [imp(number)], identity=identity, publish=True)
        assert receipt.warnings == []
    assert losers_left(database) == 1


def change_rules(database, **changes):
    with database.write() as session:
        hill = find_hill(session, "test")
        change_terms(session, hill.id, hill.terms.changed(rounds=10, **changes), True)
    work_off(database)


def test_reentries_are_held_to_no_share_and_then_count_for_their_senders_again(database):
    make_hill(database, size=10)
    fill(database, map(loser, range(5)), identity=at("weak"))
    for number in range(3):
        fill(database, [imp(number)], identity=Identity(mail_address=f"ann+{number}@example.org"))
    change_rules(database, size=5)
    assert losers_left(database) == 2
    result = challenge(database, imp(9), identity=Identity(mail_address="ann+9@example.org"))
    assert "only their own" in result.note
    assert losers_left(database) == 2


def ages(database):
    return {row.name: row.age for row in table(database)}


@pytest.mark.parametrize("origin", [Origin.PERSON, Origin.EVOLVED])
@pytest.mark.parametrize("by_replacing", [True, False])
def test_one_sender_alone_ages_nobody_else_to_retirement(database, by_replacing, origin):
    make_hill(database, size=10, retire_age=4, details={"takes_evolved": True})
    fill(database, [imp()], identity=at("home"))
    owner, replaces = Identity(password="mine", network_address="flood"), []
    for number in range(5):
        (receipt,) = fill(database, [loser(number)], identity=owner, replaces=replaces, origin=origin)
        if by_replacing:
            replaces = [receipt.warrior.id]
        else:
            kill_warrior(database, owner, receipt.warrior.id)
            work_off(database)
    assert ages(database)["Imp 0"] == (2 if origin is Origin.PERSON else 1)


@pytest.mark.parametrize(
    ("terms", "expected"),
    [
        ({"retire_age": 50}, [4, 4, 3, 2, 1]),
        ({"retire_age": 50, "fair_share": False}, [5, 4, 3, 2, 1]),
        ({}, [5, 4, 3, 2, 1]),
    ],
)
def test_only_a_repeated_sender_on_a_hill_that_retires_spares_the_others(database, terms, expected):
    make_hill(database, **terms)
    for number, address in enumerate("abbab"):
        fill(database, [imp(number)], identity=at(address))
    assert [age for _, age in sorted(ages(database).items())] == expected


def test_reentries_age_each_other_whoever_sent_them(database):
    make_hill(database, retire_age=50)
    for number, address in enumerate("abb"):
        fill(database, [imp(number)], identity=at(address))
    change_rules(database)
    assert ages(database) == {"Imp 0": 3, "Imp 1": 2, "Imp 2": 1}


def test_no_challenger_whose_sender_holds_a_fifth_ever_displaces_another(database):
    rng = random.Random(15)
    hill_of_losers(database, size=5)
    sender_of = {}
    for number in range(40):
        address, origin = rng.choice("abc"), rng.choice([Origin.PERSON, Origin.PERSON, Origin.EVOLVED])
        had_share = address in map(sender_of.get, names(database))
        result = challenge(database, bomber(number), identity=at(address), origin=origin)
        sender_of[f"Bomber {number}"] = address
        assert not had_share or {sender_of.get(each.name) for each in result.departures} <= {address}
        assert len(names(database)) == 5


@pytest.mark.parametrize("comments", [(), (";password old",)])
def test_a_replacement_proved_by_cookie_keeps_the_password_or_secret(database, comments):
    make_hill(database)
    (old,) = fill(database, [imp(1, *comments)])
    browser = Identity(proofs=frozenset({proof_of(old.warrior)}))
    (new,) = fill(database, [imp(2)], identity=browser, replaces=[old.warrior.id])
    assert new.secret is None
    kill_warrior(database, Identity(password=old.secret or "old"), new.warrior.id)
    work_off(database)
    assert names(database) == []


def test_a_replacement_with_its_own_password_drops_the_old_one(database):
    make_hill(database)
    (old,) = fill(database, [imp(1)])
    owner = Identity(password=old.secret)
    (new,) = fill(database, [imp(2, ";password new")], identity=owner, replaces=[old.warrior.id])
    with pytest.raises(ForbiddenError):
        kill_warrior(database, owner, new.warrior.id)
    kill_warrior(database, Identity(password="new"), new.warrior.id)


def test_a_mailed_warrior_that_is_replaced_in_a_browser_can_still_be_killed_by_mail(database):
    make_hill(database)
    mail = {"identity": Identity(mail_address="ann@example.org"), "channel": Channel.MAIL}
    (old,) = fill(database, [imp(1, ";password old")], **mail)
    browser = Identity(proofs=frozenset({proof_of(old.warrior)}))
    fill(database, [imp(2)], identity=browser, replaces=[old.warrior.id])
    fill(database, [imp(3, ";password old", ";kill Imp 2")], **mail)
    assert names(database) == ["Imp 3"]
