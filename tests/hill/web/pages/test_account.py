"""Accounts, and what only an operator may do."""

import html
import re

import pytest

from hill.accounts.accounts import setup_link
from hill.koth.hills import find_hill
from hill.rules.terms import CLASSICS, Terms
from hill.web.pages.hill_form import HillForm
from testbed.servers import corehill
from tests.support.confirming import agree
from tests.support.hills import bomber, fill, make_hill, names, problems, work_off
from tests.support.routes import PASSWORD, browser_of, make_account

LOGIN = {"name": "Ada", "password": PASSWORD}


@pytest.fixture
def operator(database):
    return browser_of(database, make_account(database, "Operator", operator=True))


def save(browser, url, **changes):
    """Send the hill's form as a browser would: with what it shows, and these changes."""
    page = browser.get(url).text
    inputs = [tag for tag in re.findall("<input [^>]*>", page) if "checkbox" not in tag or " checked" in tag]
    inputs = [tag for tag in inputs if " name=" in tag]
    shown = dict(re.search(r' name="(\w+)".* value="(.*?)"', tag).groups() for tag in inputs)
    shown = {name: html.unescape(value) for name, value in shown.items()}
    shown |= dict(re.findall(r'<select [^>]*name="(\w+)".*?<option selected value="(\w+)"', page))
    return browser.post(url, data=shown | changes)


def terms_of(database, key="test"):
    with database.read() as session:
        return find_hill(session, key).terms


def test_an_account_lists_its_warriors_and_vouches_for_its_name(database):
    make_hill(database)
    browser = browser_of(database)
    assert browser.get("/me").location.startswith("/sign-in")
    browser.post("/register", data=LOGIN)
    browser.post("/hills/test/submit", data={"source": bomber(1)})
    work_off(database)
    assert "Bomber 1" in browser.get("/me").text
    assert "✓ Ada" in browser_of(database).get("/hills/test").text
    browser.post("/sign-out")
    assert browser.get("/me").status_code == 302


def test_a_token_is_shown_once_and_works_until_it_is_revoked(database, client):
    browser = browser_of(database, make_account(database, "Ada"))
    token = re.search(r"corehill_\w+", browser.post("/me/tokens", data={"label": "laptop"}).text)[0]
    listed, bearer = browser.get("/me/tokens").text, {"Authorization": f"Bearer {token}"}
    assert token not in listed and client.get("/api/me", headers=bearer).status_code == 200
    browser.post(re.search(r'action="([^"]+/revoke)"', listed)[1])
    assert client.get("/api/me", headers=bearer).status_code == 401


def test_a_new_password_needs_the_old_one_and_signs_other_browsers_out(database):
    account = make_account(database, "Ada")
    here, there = browser_of(database, account), browser_of(database, account)
    assert here.post("/me/password", data={"old": "wrong", "new": "a-new-password"}).status_code == 403
    here.post("/me/password", data={"old": PASSWORD, "new": "a-new-password"})
    assert (here.get("/me").status_code, there.get("/me").status_code) == (200, 302)


def test_the_setup_link_makes_one_operator(database):
    link = setup_link(database).removeprefix(database.settings.base_url)
    browser = browser_of(database)
    assert browser.post("/setup?token=wrong", data=LOGIN).status_code == 404
    assert browser.post(link, data=LOGIN | {"password": "short"}).status_code == 422
    assert browser.post(link, data=LOGIN, follow_redirects=True).request.path == "/operator"
    assert browser_of(database).get(link).status_code == 404
    assert setup_link(database) is None


def test_the_invite_command_gives_a_further_link(database, operator):
    link = corehill("invite", "--data", database.settings.data).stdout.strip()
    assert browser_of(database).get(link.removeprefix(database.settings.base_url)).status_code == 200


def test_the_form_opens_every_classic_hill_unchanged(database, operator):
    for key in CLASSICS:
        assert save(operator, f"/operator/new-hill?like={key}", key=key, title=key).status_code == 303
        assert save(operator, f"/operator/hills/{key}").status_code == 303
        assert terms_of(database, key) == Terms.named(key)


def test_the_form_opens_an_infinite_hill_with_its_own_rules(database, operator):
    changes = {"key": "test", "title": "Mine", "size": "", "ranking": "koenigstuhl"}
    refused = save(operator, "/operator/new-hill?like=nano", **changes, core_size="70000")
    assert refused.status_code == 422 and "Core size must be" in refused.text
    save(operator, "/operator/new-hill?like=nano", **changes, core_size="160")
    terms = terms_of(database)
    assert (terms.size, terms.ranking, terms.rules.read_limit, terms.rounds) == (
        None,
        "koenigstuhl",
        160,
        302,
    )


def test_the_form_and_the_api_say_how_to_leave_a_number_out_and_list_the_rankings(operator):
    assert "Empty: an infinite hill." in operator.get("/operator/new-hill").text
    schemas = operator.get("/openapi.json").json["components"]["schemas"]
    assert schemas["NewHill"]["properties"]["size"]["description"].endswith("Null: an infinite hill.")
    for name in ("NewHill", "HillSummary.Terms"):
        assert schemas[name]["properties"]["ranking"]["enum"] == ["plain", "koenigstuhl"]


def test_new_rules_for_matches_need_a_confirmation(database, operator):
    make_hill(database)
    fill(database, [bomber(1), bomber(2)])
    assert save(operator, "/operator/hills/test", max_cycles="400").status_code == 409
    assert terms_of(database).rules.max_cycles == 800
    agree(operator, save(operator, "/operator/hills/test", max_cycles="400"))
    work_off(database)
    assert (terms_of(database).rules.max_cycles, len(names(database)), problems(database)) == (400, 2, [])
    assert "The rules changed" in operator.get("/hills/test/history").text


def test_a_warrior_that_enters_while_the_form_is_checked_needs_the_confirmation_too(
    database, operator, monkeypatch
):
    def enter_and_validate(form):
        if form.is_submitted():
            fill(database, [bomber(1)])
        return validate(form)

    make_hill(database)
    validate = HillForm.validate_on_submit
    monkeypatch.setattr(HillForm, "validate_on_submit", enter_and_validate)
    refused = save(operator, "/operator/hills/test", max_cycles="400", title="Renamed")
    assert refused.status_code == 409 and "Bomber 1" in refused.text
    assert terms_of(database).rules.max_cycles == 800
    assert "Renamed" not in operator.get("/hills/test").text


def test_an_operator_pauses_removes_and_erases(database, operator):
    make_hill(database)
    (receipt,) = fill(database, [bomber(1)])
    for switch, status in (("on", 409), ("off", 303)):
        operator.post("/operator/hills/test/pause", data={"switch": switch})
        assert operator.post("/hills/test/submit", data={"source": bomber(2)}).status_code == status
    for action in ("remove", "erase"):
        agree(operator, operator.post(f"/operator/warriors/{receipt.warrior.id}/{action}"))
    work_off(database)
    assert names(database) == ["Bomber 2"]
    assert "Bomber 1" not in operator.get("/hills/test/history").text


def test_suspension_signs_an_account_out(database, operator):
    account = make_account(database, "Ada")
    browser = browser_of(database, account)
    for switch, status in (("on", 302), ("off", 200)):
        operator.post(f"/operator/accounts/{account.id}/suspend", data={"switch": switch})
        assert browser.get("/me").status_code == status
