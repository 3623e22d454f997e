"""Only the server's own evolver reports and holds its places, and only an operator steers its world."""

from datetime import timedelta

import pytest

from hill.accounts import accounts
from hill.accounts.evolver import enrol
from hill.accounts.ownership import Identity
from hill.errors import ConflictError, ForbiddenError
from hill.reports import evolver_store
from hill.reports.evolver import Progress
from hill.storage.models import Origin
from hill.storage.models.base import utc_now
from tests.support.hills import bomber, challenge, fill, loser, make_hill, names, problems, redcode
from tests.support.routes import PASSWORD, browser_of, make_account

TOKEN = "a-token-for-these-tests"
AS_EVOLVER = {"Authorization": f"Bearer {TOKEN}"}
REPORT = {"hills": [{"key": key, "status": "breeding"} for key in ("test", "hidden")]}


@pytest.fixture
def house(database):
    with database.write() as session:
        enrol(session, "an-earlier-token")
        enrol(session, TOKEN)
        return Identity(accounts.account_for_token(session, TOKEN).id)


@pytest.mark.both_databases
def test_only_the_evolvers_latest_token_reports(database, client, house):
    make_hill(database)
    operator = make_account(database, "Operator", operator=True)
    with database.write() as session:
        others = [accounts.issue_token(session, operator.id, ""), "an-earlier-token"]
    for path, body in (("/api/evolver", REPORT), ("/api/evolver/world", {"world": {}})):
        strangers = [{}, *({"Authorization": f"Bearer {token}"} for token in others)]
        assert [client.put(path, json=body, headers=each).status_code for each in strangers] == [
            403,
            403,
            401,
        ]
        assert client.get(path).status_code == 404
    assert client.put("/api/evolver", json={"hills": 1}, headers=AS_EVOLVER).status_code == 422
    assert client.put("/api/evolver", json=REPORT, headers=AS_EVOLVER).status_code == 204
    assert [hill["key"] for hill in client.get("/api/evolver").json["hills"]] == ["test"]


def test_nobody_takes_the_evolvers_name(database):
    with pytest.raises(ConflictError):
        accounts.register(database, "corehill_Evolver", PASSWORD, "someone")


def test_nobody_signs_in_as_the_evolver(database, house):
    with pytest.raises(ForbiddenError):
        accounts.sign_in(database, "Corehill evolver", "", "someone")


@pytest.mark.both_databases
def test_a_guest_cannot_take_the_evolvers_places_but_the_evolver_takes_a_guests(database, house):
    make_hill(database, size=5)
    fill(database, [loser(1), loser(2)])
    assert challenge(database, loser(3), origin=Origin.EVOLVED).entered
    assert challenge(database, redcode("House", "jmp 0"), identity=house, origin=Origin.EVOLVED).entered
    guest = challenge(database, bomber(1), origin=Origin.EVOLVED)
    assert (guest.rank, guest.entered) == (1, False)
    assert sorted(names(database)) == ["House", "Loser 1", "Loser 2"]
    assert not problems(database)


def test_the_page_says_when_the_evolver_has_fallen_silent(database, client):
    make_hill(database)
    for minutes, is_silent in ((0, False), (10, True)):
        with database.write() as session:
            evolver_store.store_progress(session, Progress(**REPORT), utc_now() - timedelta(minutes=minutes))
        assert ("is not running" in client.get("/evolver").text) == is_silent


def test_only_an_operators_controls_travel_back(database, client, house):
    def controls():
        return client.put("/api/evolver/world", json={"world": {}}, headers=AS_EVOLVER).json

    untouched = controls()
    for name, is_operator in (("Visitor", False), ("Operator", True)):
        assert controls() == untouched
        browser = browser_of(database, make_account(database, name, operator=is_operator))
        assert ("Pause the world" in browser.get("/evolver").text) == is_operator
        browser.post("/evolver/world/pause", data={"paused": "yes"})
        browser.post("/evolver/world/levels", data={"food": "0.75", "oxygen": "1", "nutrients": ""})
    for wrong in ("2", "nan", "much"):
        assert browser.post("/evolver/world/levels", data={"food": wrong}).status_code == 422
    assert controls() == untouched | {
        "paused": True,
        "serial": 1,
        "levels": {"food": 0.75, "oxygen": 1},
        "level_serials": {"food": 1, "oxygen": 1},
    }
