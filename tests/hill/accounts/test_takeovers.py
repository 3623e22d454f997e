import re

import pytest

from hill.koth.admin import change_terms
from tests.support.hills import bomber, fill, make_hill, names, table, work_off
from tests.support.imports import arrive, close, command
from tests.support.mail import ANN, BOB, exchange
from tests.support.routes import browser_of, make_account

KILL = ";redcode-test\n;kill Bomber\n;password mine"


def moved_hill(database):
    hill = make_hill(database)
    arrive(database, bomber(1, "; private-comment"), author="Ann", owner=ANN)
    arrive(database, bomber(2), author="Bob")
    close(database)
    work_off(database)
    return hill


def test_the_manifests_address_takes_over_by_mail_only_with_the_code_that_was_sent_to_it(database):
    moved_hill(database)
    assert "No imported warrior" in exchange(database, ";takeover", sender=BOB)[0]
    for forged in (KILL, ";takeover guess\n;password mine"):
        assert "Nothing has changed" in exchange(database, forged)[0]
    (offer,) = exchange(database, ";takeover")
    line = re.search(r";takeover \S+", offer)[0]
    assert "Nothing has changed" in exchange(database, line)[0]
    assert 'own "Bomber 1"' in exchange(database, f"{line}\n;password mine")[0]
    assert "has been used" in exchange(database, f"{line}\n;password other")[0]
    exchange(database, KILL)
    assert names(database) == ["Bomber 2"]


@pytest.mark.both_databases
def test_an_operators_link_works_once_and_across_new_rules(database):
    hill = moved_hill(database)
    fill(database, [bomber(3, ";author Ann")])
    url = command(database, "hill", "takeover-link", "test", "Ann").stdout.strip()
    path = url[url.index("/me/") :]
    with database.write() as session:
        change_terms(session, hill.id, hill.terms.changed(rounds=5), True)
    work_off(database)
    ann, late = (browser_of(database, make_account(database, name)) for name in ("Annie", "Late"))
    assert browser_of(database).post(path).status_code == 302
    assert "Bomber 1" in ann.get(path).text and not any(row.account for row in table(database))
    assert ann.post(path).status_code == 303
    assert late.post(path).status_code == 404
    (own,) = (row for row in table(database) if row.account == "Annie")
    assert own.name == "Bomber 1" and "private-comment" in ann.get(f"/warriors/{own.warrior_id}").text
    assert "No imported warrior" in exchange(database, ";takeover")[0]
