"""Cookies, tokens and headers."""

import pytest

from hill.accounts.ownership import Identity
from hill.web.app import create_app
from tests.support.hills import bomber, fill, make_hill, names, work_off
from tests.support.routes import PASSWORD, browser_of, make_account, walk
from tests.support.scene import build_scene

WRITES = ("POST", "PUT", "PATCH", "DELETE")
FOREIGN = {"X-CSRFToken": ""}  # another site's page can make a browser send the cookie, and no more


def test_no_form_works_without_its_token(database):
    scene = build_scene(database)
    browser = browser_of(database, scene.operator)
    exempt = browser.application.extensions["csrf"]._exempt_views
    urls = browser.application.url_map.bind("")
    refused = 0
    for method, url, response in walk(browser, scene.values, WRITES, headers=FOREIGN):
        view = browser.application.view_functions[urls.match(url.partition("?")[0], method)[0]]
        if not url.startswith("/api/") and f"{view.__module__}.{view.__name__}" not in exempt:
            assert response.status_code == 400 and "out of date" in response.text, url
            refused += 1
    assert refused > 10


def test_a_foreign_page_cannot_act_through_the_api_with_the_cookie(database):
    make_hill(database)
    account = make_account(database, "Owner")
    (receipt,) = fill(database, [bomber(1)], identity=Identity(account.id))
    browser, url = browser_of(database, account), f"/api/warriors/{receipt.warrior.id}"
    assert browser.delete(url, headers=FOREIGN).status_code == 403
    assert browser.delete(url).status_code == 202
    work_off(database)
    assert names(database) == []


@pytest.mark.parametrize("url", ["/", "/nowhere", "/api/hills", "/static/logo.svg"])
def test_every_answer_carries_the_policy(client, url):
    headers = client.get(url, buffered=True).headers
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["X-Content-Type-Options"] == "nosniff"


def test_the_cookie_key_outlives_a_restart(database):
    assert create_app(database).secret_key == create_app(database).secret_key


def test_signing_in_leads_only_to_this_site(database):
    make_account(database, "Ada")
    browser, form = browser_of(database), {"name": "ada", "password": PASSWORD}
    foreign = ["//example.org", "https://example.org", "/\\example.org", "/\t/example.org"]
    for target, expected in ({"/me": "/me"} | dict.fromkeys(foreign, "/")).items():
        assert browser.post("/sign-in", query_string={"next": target}, data=form).location == expected
