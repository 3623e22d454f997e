"""Accounts, kills and an operator's verbs through the API."""

import pytest

from hill.accounts.ownership import Identity
from hill.web.api import operating
from tests.support.hills import bomber, fill, make_hill, names, problems, work_off
from tests.support.routes import PASSWORD, browser_of, make_account

ME = {"name": "Tester", "password": PASSWORD}


@pytest.fixture
def operator(database):
    return browser_of(database, make_account(database, "Operator", operator=True))


def bearer(client, **credentials):
    return {"Authorization": f"Bearer {client.post('/api/tokens', json=ME | credentials).json['token']}"}


def test_an_account_lives_its_whole_life_by_api(database, client):
    make_hill(database)
    assert client.post("/api/accounts", json=ME).status_code == 201
    assert client.post("/api/tokens", json=ME | {"password": "wrong"}).status_code == 403
    signed = bearer(client, label="laptop")
    client.post("/api/hills/test/challenges", data=bomber(1), headers=signed)
    work_off(database)
    (mine,) = client.get("/api/me/warriors", headers=signed).json["items"]
    assert (mine["account"], mine["rank"]) == ("Tester", 1)
    assert client.delete(f"/api/warriors/{mine['warrior_id']}").status_code == 403
    kill = client.delete(f"/api/warriors/{mine['warrior_id']}", headers=signed).json
    work_off(database)
    assert client.get(kill["url"]).json["departures"][0]["reason"] == "killed"
    change = {"old_password": PASSWORD, "new_password": "another long one"}
    assert client.put("/api/me/password", json=change, headers=signed).status_code == 204
    assert client.post("/api/tokens", json=ME).status_code == 403
    (token,) = client.get("/api/me/tokens", headers=signed).json["items"]
    assert token["label"] == "laptop"
    assert client.delete(f"/api/me/tokens/{token['id']}", headers=signed).status_code == 204
    assert client.get("/api/me", headers=signed).status_code == 401


def test_a_cookie_without_the_csrf_token_changes_nothing(database):
    make_hill(database)
    owner = make_account(database, "Owner")
    fill(database, [bomber(1)], identity=Identity(owner.id))
    browser = browser_of(database, owner)
    assert browser.delete("/api/warriors/1", headers={"X-CSRFToken": ""}).status_code == 403
    assert browser.delete("/api/warriors/1").status_code == 202


def test_every_operators_route_refuses_others(database, client):
    user = browser_of(database, make_account(database, "User"))
    rules = [
        each
        for each in client.application.url_map.iter_rules()
        if each.endpoint.startswith(operating.blueprint.name)
    ]
    assert rules
    for rule in rules:
        url = rule.build(dict.fromkeys(rule.arguments, 1))[1]
        for method in rule.methods - {"OPTIONS"}:
            assert [each.open(url, method=method).status_code for each in (client, user)] == [401, 403]


def test_an_operator_creates_changes_and_moderates_a_hill(database, client, operator):
    created = operator.post(
        "/api/hills", json={"key": "test", "rules": "nano", "size": None, "rounds": 9}
    ).json
    assert (created["terms"]["size"], created["terms"]["rounds"], created["title"]) == (None, 9, "test")
    fill(database, map(bomber, range(3)))
    assert operator.patch("/api/hills/test", json={"is_paused": True}).json["terms"] == created["terms"]
    assert client.post("/api/hills/test/challenges", data=bomber(9)).status_code == 409
    for action in ("removal", "erasure"):
        refused = operator.post(f"/api/warriors/1/{action}")
        assert refused.status_code == 409 and "Bomber 0" in refused.json["errors"][0]["message"]
    assert operator.patch("/api/hills/test", json={"size": 2}).status_code == 409
    assert operator.post("/api/warriors/1/removal", json={"confirm": True}).status_code == 202
    assert operator.post("/api/warriors/2/erasure", json={"confirm": True}).status_code == 204
    for wrong in ({"core_size": -1}, {"size": 0}, {"title": None}, {"sise": 3}, {"max_cycles": 10**30}):
        assert operator.patch("/api/hills/test", json=wrong).status_code == 422
    assert operator.patch("/api/hills/test", json={"core_size": 100}).status_code == 409
    changed = operator.patch("/api/hills/test", json={"core_size": 100, "fight_again": True}).json
    work_off(database)
    assert (len(changed["challenges"]), changed["terms"]["rules"]["core_size"]) == (2, 100)
    assert (sorted(names(database)), problems(database)) == (["(removed)", "Bomber 2"], [])


def test_a_suspended_account_loses_its_tokens(client, operator):
    client.post("/api/accounts", json=ME)
    signed = bearer(client)
    (found,) = operator.get("/api/accounts?name=test").json["items"]
    for is_suspended, status in ((True, 401), (False, 200)):
        operator.patch(f"/api/accounts/{found['id']}", json={"is_suspended": is_suspended})
        assert client.get("/api/me", headers=signed).status_code == status
