import pytest
from sqlalchemy import func, select

from hill.accounts.accounts import issue_token
from hill.errors import ConflictError, NotFoundError
from hill.koth.classics import open_classic_hills
from hill.koth.hills import list_hills
from hill.storage.models import Arrival, Batch, Challenge, Hill, Job, Match, Program, Snapshot, Warrior
from tests.support.hills import bomber, challenge, fill, make_hill, names, problems, send, work_off
from tests.support.imports import arrive, close, command
from tests.support.routes import browser_of, make_account


def keys(database):
    with database.read() as session:
        return [hill.key for hill in list_hills(session)]


def counts(database):
    tables = Arrival, Batch, Challenge, Hill, Job, Match, Program, Snapshot, Warrior
    with database.read() as session:
        return [session.scalar(select(func.count()).select_from(each)) for each in tables]


@pytest.mark.both_databases
def test_the_old_key_leads_to_a_renamed_hill_until_another_takes_it(database):
    make_hill(database)
    make_hill(database, "other")
    assert "already" in command(database, "hill", "rename", "test", "other").stderr
    assert command(database, "hill", "rename", "test", "Club").exit_code == 0
    assert challenge(database, bomber(1), "test").hill == "club"
    make_hill(database)
    assert (names(database, "test"), names(database, "club")) == ([], ["Bomber 1"])


@pytest.mark.parametrize("words", ["rename nano old", "delete nano --yes"])
def test_a_classic_hill_does_not_come_back_by_itself(database, words):
    make_hill(database, "nano")
    assert command(database, "hill", *words.split()).exit_code == 0
    open_classic_hills(database, ["nano"])
    assert "nano" not in keys(database)


def test_an_archived_hill_is_frozen_and_unlisted_until_it_is_reopened(database, client):
    make_hill(database)
    (first,) = fill(database, [bomber(1)])
    command(database, "hill", "archive", "test")
    assert not keys(database) and "Bomber 1" in client.get("/hills/test").text
    for attempt in (send, arrive):
        with pytest.raises(ConflictError, match="archived"):
            attempt(database, bomber(2))
    for words in ("resume test", "change test --size 9", f"remove {first.warrior.id} --yes"):
        assert "archived" in command(database, "hill", *words.split()).stderr
    command(database, "hill", "reopen", "test")
    assert challenge(database, bomber(2)).entered


@pytest.mark.both_databases
def test_deleting_a_busy_hill_asks_first_and_leaves_only_the_other_hills(database):
    make_hill(database, "other")
    fill(database, map(bomber, range(2)), "other")
    before = counts(database)
    make_hill(database)
    fill(database, map(bomber, range(3)))
    arrive(database, bomber(3))
    close(database)
    for number in range(4, 8):
        send(database, bomber(number))
    assert "(8, of which 3 are on it)" in command(database, "hill", "delete", "test").stderr
    assert len(names(database)) == 3
    assert command(database, "hill", "delete", "test", "--yes").exit_code == 0
    work_off(database)
    assert counts(database) == before and not problems(database)
    with pytest.raises(NotFoundError):
        names(database)


def test_an_operator_closes_hills_on_the_site_and_by_the_api(database):
    browser = browser_of(database, make_account(database, "Op", operator=True))
    make_hill(database)
    browser.post("/operator/hills/test/rename", data={"new_key": "club"})
    browser.post("/operator/hills/club/archive", data={"switch": "on"})
    assert not keys(database) and "Reopen" in browser.get("/operator").text
    assert "deleted for good" in browser.post("/operator/hills/club/delete").text
    with database.write() as session:
        token = {"Authorization": f"Bearer {issue_token(session, 1, 'test')}"}
    browser.patch("/api/hills/club", json={"key": "new", "is_archived": False}, headers=token)
    assert keys(database) == ["new"]
    assert browser.post("/api/hills/new/deletion", json={}, headers=token).status_code == 409
    assert browser.post("/api/hills/new/deletion", json={"confirm": True}, headers=token).status_code == 204
    assert not keys(database)
