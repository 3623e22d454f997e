"""Signing in again in the middle of a form, and other ways to miss it."""

from tests.support.hills import bomber, make_hill
from tests.support.routes import PASSWORD, browser_of, make_account


def test_signing_in_during_a_post_leads_back_to_the_form(database):
    make_account(database, "Ada")
    browser = browser_of(database)
    sign_in = browser.post("/me/tokens/1/revoke", headers={"Referer": "http://localhost/me/tokens"}).location
    assert "nothing was changed" in browser.get(sign_in).text
    assert browser.post(sign_in, data={"name": "Ada", "password": PASSWORD}).location == "/me/tokens"


def test_a_referrer_cannot_lead_off_the_site(database):
    for referrer in ("http://localhost//example.org", "http://localhost/\\example.org", ""):
        response = browser_of(database).post("/me/tokens/1/revoke", headers={"Referer": referrer})
        assert response.location == "/sign-in?next=/me/tokens"


def test_opening_an_address_that_only_takes_a_post_shows_the_nearest_page(client):
    for path, page in {"/warriors/5/kill": "/warriors/5", "/sign-out": "/"}.items():
        assert client.get(path).location == page
    assert client.get("/api/challenges").status_code == client.put("/sign-out").status_code == 405


def test_an_error_page_hands_back_the_code_that_was_sent(database, client):
    make_hill(database)
    refused = client.post("/hills/test/submit", data={"source": bomber(1, "; </textarea>")})
    assert refused.status_code == 400 and refused.headers["Cache-Control"] == "no-store"
    assert ";name Bomber 1" in refused.text and "; &lt;/textarea&gt;" in refused.text
    assert client.post("/hills/test/submit", data={"source": "x" * 2**21}).status_code == 413
