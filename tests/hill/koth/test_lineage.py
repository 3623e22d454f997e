"""A warrior is one warrior across changes of rules."""

import re
from contextlib import closing

import pytest

from hill.accounts.ownership import Identity
from hill.koth.admin import change_terms, erase_texts, remove_warrior
from hill.koth.hills import find_hill
from hill.reports.history import hall_of_fame, warriors_of
from hill.settings import Settings
from hill.storage.database import Database
from hill.web.app import create_app
from tests.support.hills import bomber, fill, loser, make_hill, table, work_off
from tests.support.released import released_data_folder
from tests.support.routes import browser_of, make_account

pytestmark = pytest.mark.both_databases


def new_rules(database, rounds):
    with database.write() as session:
        hill = find_hill(session, "test")
        change_terms(session, hill.id, hill.terms.changed(rounds=rounds), True)
    work_off(database)


def present_id(database, name):
    return next(row.warrior_id for row in table(database) if row.name == name)


def fame(database, by="age"):
    with database.read() as session:
        return hall_of_fame(session, find_hill(session, "test"), by, 50)


def all_pages(client):
    steps = client.get("/api/hills/test/challenges").json["items"]
    urls = [f"/hills/test/{page}" for page in ("history", "feed.atom", "hall-of-fame")]
    urls += [f"/challenges/{step['id']}" for step in steps]
    urls += [f"/hills/test?after={step['number']}" for step in steps]
    urls += [f"/warriors/{step['warrior']['warrior_id']}" for step in steps if step["warrior"]]
    return "".join(client.get(url).text for url in urls)


@pytest.mark.parametrize("which", range(3))
def test_erasing_under_any_id_erases_under_all(database, client, which):
    make_hill(database)
    fill(database, [bomber(1, ";strategy Rude words"), bomber(2)], publish=True)
    ids = [present_id(database, "Bomber 1")]
    for rounds in (2, 3):
        new_rules(database, rounds)
        ids.append(present_id(database, "Bomber 1"))
    with database.write() as session:
        erase_texts(session, ids[which], True)
    assert set(re.findall(r"Bomber \d|Rude words", all_pages(client))) == {"Bomber 2"}


def test_erasures_that_the_first_release_left_half_done_are_finished(tmp_path):
    """Bomber 1 was erased after two changes of rules, and Bomber 2 under the id that it had before them."""
    with closing(Database.open(Settings(data=released_data_folder("erased", tmp_path)))) as database:
        assert set(re.findall(r"Bomber \d", all_pages(create_app(database).test_client()))) == {"Bomber 3"}
        assert len(fame(database)) == 3


def test_the_hall_of_fame_lists_it_once_with_its_longest_life(database):
    make_hill(database, size=2)
    fill(database, [bomber(1), loser(1), bomber(2)])
    longest = {each.name: each.age for each in fame(database)}
    new_rules(database, 2)
    assert [(each.name, each.age, each.state) for each in fame(database)] == [
        ("Bomber 1", longest["Bomber 1"], "resident"),
        ("Loser 1", 1, "pushed off"),
        ("Bomber 2", 1, "resident"),
    ]
    with database.write() as session:
        remove_warrior(session, present_id(database, "Bomber 1"), True)
    work_off(database)
    assert "Bomber 1" not in [each.name for by in ("age", "reign") for each in fame(database, by)]


def test_its_owner_sees_one_warrior_and_still_owns_it(database):
    make_hill(database)
    account, anonymous = make_account(database, "Ada"), browser_of(database)
    fill(database, [bomber(1)], identity=Identity(account.id))
    anonymous.post("/hills/test/submit", data={"source": bomber(2)})
    work_off(database)
    old_id = present_id(database, "Bomber 2")
    new_rules(database, 2)
    with database.read() as session:
        assert [(each.name, each.state) for each in warriors_of(session, account.id, 9)] == [
            ("Bomber 1", "resident")
        ]
    assert anonymous.get("/hills/test").text.count(">yours<") == 1
    assert f"replaces={present_id(database, 'Bomber 2')}" in anonymous.get(f"/warriors/{old_id}").text
