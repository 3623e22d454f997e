"""Whatever costs a hill warriors names them first, and a kill costs only the warrior that it names."""

import random
import re

import pytest

from hill.accounts.ownership import Identity
from hill.errors import TryLaterError, UnconfirmedError
from hill.koth.admin import change_terms, remove_warrior
from hill.koth.hills import find_hill
from hill.koth.kill import kill_warrior
from hill.storage.models import Origin
from tests.support.hills import (
    at,
    bomber,
    configure,
    fill,
    imp,
    loser,
    make_hill,
    names,
    problems,
    redcode,
    report,
    send,
    work_off,
)

OWNER = Identity(password="mine")
PICKY = redcode("Picky", "jmp 0", ";assert CORESIZE == 80")


def change(database, agreed=None, rules=None, **changes):
    with database.write() as session:
        hill = find_hill(session, "test")
        terms = hill.terms.named(rules, rounds=2) if rules else hill.terms
        return change_terms(session, hill.id, terms.changed(**changes), agreed)


def asked(database, **changes):
    with pytest.raises(UnconfirmedError) as raised:
        change(database, **changes)
    return raised.value


def named_in(text, candidates):
    return {name for name in candidates if f"“{name}”" in text}


@pytest.mark.parametrize("seed", range(4))
def test_a_new_ranking_names_exactly_those_who_then_leave(database, seed):
    rng = random.Random(seed)
    make_hill(database, rounds=5)
    fill(database, map(bomber, rng.sample(range(500), 8)))
    before = names(database)
    changes = {"size": rng.randrange(3, 8), "retire_age": rng.choice([None, 6, 8])}
    changes |= {"ranking": rng.choice(["plain", "koenigstuhl"]), "sole_survivor": rng.random() < 0.5}
    question = asked(database, **changes)
    work_off(database)
    assert names(database) == before
    change(database, question.agreement, **changes)
    work_off(database)
    assert named_in(" ".join(question.losses), before) == set(before) - set(names(database))
    assert problems(database) == []


def test_a_melee_hill_asks_before_it_retires_anyone(database):
    make_hill(database, melee=True, size=4, rounds=3)
    fill(database, map(bomber, range(3)))
    assert asked(database, retire_age=3).losses == ["A retirement age of 3 retires 1: “Bomber 0”."]


def test_a_change_that_costs_nothing_is_not_asked_about(database):
    make_hill(database)
    change(database, rounds=3)
    fill(database, map(bomber, range(3)))
    change(database, size=3, retire_age=4, ranking="koenigstuhl")
    work_off(database)
    assert len(names(database)) == 3


def test_an_agreement_does_not_cover_a_warrior_that_came_later(database):
    make_hill(database)
    fill(database, map(bomber, range(3)))
    agreement = asked(database, size=2).agreement
    fill(database, [bomber(3)])
    assert "pushes off 2" in asked(database, agreed=agreement, size=2).losses[0]


def test_new_rules_name_who_is_dropped_and_who_would_retire(database, client):
    make_hill(database)
    fill(database, [bomber(1), PICKY, bomber(2), bomber(3)])
    everyone = names(database)
    dropped, afresh, retired = asked(database, rules="tiny", retire_age=3).losses
    assert [named_in(each, everyone) for each in (dropped, retired)] == [{"Picky"}, {"Bomber 1"}]
    assert named_in(afresh, everyone) == {"Bomber 1", "Bomber 2", "Bomber 3"}
    step = change(database, True, rules="tiny", retire_age=3).step
    work_off(database)
    assert re.search(
        r"Did not carry over: <a[^>]*><bdi>Picky</bdi></a>\.",
        client.get(f"/challenges/{step.public_id}").text,
    )
    assert sorted(names(database)) == ["Bomber 2", "Bomber 3"]


def test_new_rules_with_fewer_places_name_the_weakest(database):
    make_hill(database)
    fill(database, map(bomber, range(4)))
    everyone = names(database)
    assert named_in(asked(database, rules="tiny", size=2).losses[-1], everyone) == set(everyone[2:])


def test_new_rules_with_fewer_places_lose_those_named_though_one_sender_has_the_strongest(database):
    make_hill(database, size=10)
    fill(database, map(loser, range(5)), identity=at("weak"))
    fill(database, map(imp, range(4)), identity=at("strong"))
    before, question = names(database), asked(database, rounds=10, size=4)
    change(database, question.agreement, rounds=10, size=4)
    work_off(database)
    assert named_in(question.losses[-1], before) == set(before) - set(names(database))
    assert problems(database) == []


def test_new_rules_name_evolved_warriors_that_no_longer_fit_their_fifth(database):
    make_hill(database, size=10)
    fill(database, map(imp, range(2)), origin=Origin.EVOLVED)
    assert "may not stay: “Imp 0”, “Imp 1”" in asked(database, rounds=10, size=5).losses[-1]


def test_a_replacement_that_new_rules_drop_leaves_its_original(database):
    make_hill(database)
    (original,) = fill(database, [bomber(1)], identity=OWNER)
    replacement = send(database, PICKY, identity=OWNER, replaces=[original.warrior.id])
    change(database, True, rules="tiny")
    work_off(database)
    assert names(database) == ["Bomber 1"]
    assert "does not assemble" in report(database, replacement.challenge).error


@pytest.mark.both_databases
@pytest.mark.parametrize("ahead", [0, 1, 2], ids=["running first", "running second", "queued"])
def test_killing_a_replacement_before_it_is_ranked_leaves_the_original(database, ahead):
    make_hill(database)
    (original,) = fill(database, [bomber(1)], identity=OWNER)
    for number in range(ahead):
        send(database, bomber(10 + number))
    replacement = send(database, bomber(2), identity=OWNER, replaces=[original.warrior.id])
    for number in range(ahead, 4):
        send(database, bomber(10 + number))
    step = kill_warrior(database, OWNER, replacement.warrior.id)
    work_off(database)
    assert set(names(database)) == {f"Bomber {number}" for number in (1, 10, 11, 12, 13)}
    assert [(each.name, each.reason) for each in report(database, step).departures] == [
        ("Bomber 2", "killed")
    ]
    assert "replaced nobody" in report(database, replacement.challenge).error
    assert problems(database) == []


def test_a_full_queue_refuses_no_kill(database):
    make_hill(database)
    (own,) = fill(database, [bomber(1)], identity=OWNER)
    configure(database, waiting_in_all=1, waiting_per_submitter=1)
    send(database, bomber(2), identity=OWNER)
    with pytest.raises(TryLaterError):
        send(database, bomber(3), identity=OWNER)
    kill_warrior(database, OWNER, own.warrior.id)
    work_off(database)
    assert names(database) == ["Bomber 2"]


def test_removing_a_queued_warrior_says_who_was_removed(database, client):
    make_hill(database)
    *_, queued = (send(database, bomber(number)) for number in range(3))
    with database.write() as session:
        step = remove_warrior(session, queued.warrior.id, True)
    work_off(database)
    for url in (f"/challenges/{step.public_id}", "/hills/test/history", "/hills/test/feed.atom"):
        assert "Bomber 2 was removed" in client.get(url).text


def test_a_kill_that_comes_too_late_says_so(database, client):
    make_hill(database, size=1)
    (own,) = fill(database, [redcode("Weak", "dat 0, 0")], identity=OWNER)
    send(database, bomber(1))
    step = kill_warrior(database, OWNER, own.warrior.id)
    work_off(database)
    assert "Weak had already left" in client.get(f"/challenges/{step.public_id}").text
