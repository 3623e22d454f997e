"""Signing out, wrong and lost passwords, and warriors that were sent before signing in."""

import re
from datetime import timedelta

import pytest
from click.testing import CliRunner

from corehill.cli import main
from hill.accounts import accounts, guessing, resets
from hill.accounts.quotas import Quota
from hill.accounts.sign_outs import COOKIE_LIFETIME, has_signed_out, record_sign_out
from hill.errors import NotFoundError
from hill.koth.admin import change_terms
from hill.rules.terms import Terms
from hill.storage.models.base import utc_now
from tests.support.hills import bomber, configure, make_hill, table, work_off
from tests.support.routes import PASSWORD, browser_of, make_account

NEW = {"password": "a-new-password"}


def sign_in(browser, name="Ada", password=PASSWORD, **options):
    return browser.post("/sign-in", data={"name": name, "password": password}, **options).status_code


def sign_out(browser):
    browser.post("/sign-out")
    browser.token = None


def copy_of(database, browser):
    copy = browser_of(database)
    copy.set_cookie("corehill", browser.get_cookie("corehill").value)
    copy.token = browser.token
    return copy


def send_from(database, browser, number):
    browser.post("/hills/test/submit", data={"source": bomber(number, "; private-comment")})
    work_off(database)
    return next(row.warrior_id for row in table(database) if row.name == f"Bomber {number}")


def reset_path(text):
    return re.search(r"/reset\?token=\w+", text)[0]


@pytest.mark.both_databases
def test_sign_out_ends_every_copy_of_that_cookie_and_no_other_browser(database):
    make_hill(database), make_account(database, "Ada")
    here, elsewhere = browser_of(database), browser_of(database)
    warrior = f"/warriors/{send_from(database, here, 1)}"
    early = copy_of(database, here)
    sign_in(here), sign_in(elsewhere)
    copies = [copy_of(database, here) for _ in range(4)]
    assert "private-comment" in copy_of(database, early).get(warrior).text
    assert copy_of(database, here).get("/api/me").status_code == 200
    sign_out(here)
    assert "private-comment" not in early.get(warrior).text
    assert copies[0].get("/me").status_code == 302
    assert copies[1].get("/api/me").status_code == 401
    assert copies[2].post(f"{warrior}/kill").status_code == 403
    assert copies[3].post("/sign-out").status_code == 303
    assert elsewhere.get("/me").status_code == 200
    assert (sign_in(here), here.get("/me").status_code) == (303, 200)


def test_a_sign_out_is_kept_for_as_long_as_a_copy_could_work(database):
    now = utc_now()
    with database.write() as session:
        record_sign_out(session, "first", now)
        record_sign_out(session, "second", now + COOKIE_LIFETIME)
        assert has_signed_out(session, "first")
        record_sign_out(session, "third", now + 2 * COOKIE_LIFETIME)
        assert not has_signed_out(session, "first")


def test_guessing_one_name_is_slowed_and_locks_nobody_out(database, monkeypatch):
    monkeypatch.setattr(guessing, "WRONG_PASSWORDS", Quota("wrong passwords", 2))
    make_account(database, "Ada"), make_account(database, "Bob")
    own, guesser = browser_of(database), browser_of(database)
    sign_in(own), sign_out(own)
    sign_in(guesser, "Bob")  # neither this account nor its mark buys more guesses
    assert [sign_in(guesser, password="wrong") for _ in range(6)] == [403] * 5 + [429]
    assert sign_in(guesser) == 429
    assert sign_in(browser_of(database), "Bob", "a typo") == 403
    assert sign_in(browser_of(database), "Bob") == 303
    assert sign_in(own) == 303
    assert sign_in(browser_of(database), environ_base={"REMOTE_ADDR": "192.0.2.9"}) == 303
    monkeypatch.setattr(guessing, "utc_now", lambda: utc_now() + timedelta(minutes=1))
    assert sign_in(browser_of(database)) == 303


def test_a_known_browser_cannot_guess_without_limit(database, monkeypatch):
    monkeypatch.setattr(guessing, "WRONG_PASSWORDS", Quota("wrong passwords", 1))
    make_account(database, "Ada")
    shared, own = browser_of(database), browser_of(database)
    for browser in (shared, own):
        sign_in(browser), sign_out(browser)
    assert [sign_in(shared, password="wrong") for _ in range(5)] == [403] * 4 + [429]
    assert sign_in(own) == 303


@pytest.mark.both_databases
def test_a_reset_link_works_once_and_signs_other_browsers_out(database):
    ada = make_account(database, "Ada")
    operator = browser_of(database, make_account(database, "Op", operator=True))
    old, new = browser_of(database, ada), browser_of(database)
    button = re.search(r'action="([^"]+/reset-link)"', operator.get("/operator/accounts").text)[1]
    assert old.post(button).status_code == old.post(f"/api/accounts/{ada.id}/reset-link").status_code == 403
    replaced = reset_path(operator.post(f"/api/accounts/{ada.id}/reset-link").json["url"])
    link = reset_path(operator.post(button).text)
    assert [new.get(each).status_code for each in (replaced, "/reset", link)] == [404, 404, 200]
    assert new.post(link, data={"password": "short"}).status_code == 422
    assert old.get("/me").status_code == 200
    new.post(link, data=NEW)
    assert (new.get("/me").status_code, old.get("/me").status_code) == (200, 302)
    assert browser_of(database).post(link, data=NEW).status_code == 404
    assert [sign_in(browser_of(database), password=each) for each in (PASSWORD, NEW["password"])] == [
        403,
        303,
    ]


def test_a_reset_link_ends_with_time_and_with_a_new_password(database):
    ada, now = make_account(database, "Ada"), utc_now()
    with database.write() as session:
        token = resets.issue_reset_link(session, database.settings, ada, now).partition("=")[2]
    with pytest.raises(NotFoundError):
        resets.reset_password(database, token, "long enough", now + timedelta(hours=resets.RESET_HOURS))
    accounts.set_password(database, ada.id, "remembered it")
    with pytest.raises(NotFoundError):
        resets.reset_password(database, token, "long enough", now)


def test_only_the_command_resets_an_operator_and_it_links_to_the_running_site(database):
    configure(database, public_url="https://hill.example.org")
    account = make_account(database, "Op", operator=True)
    operator = browser_of(database, account)
    assert operator.post(f"/operator/accounts/{account.id}/reset-link").status_code == 403
    printed = CliRunner().invoke(main, ["reset", "op", "--data", str(database.settings.data)]).stdout
    assert printed.startswith("https://hill.example.org/reset?token=")
    assert operator.get(reset_path(printed)).status_code == 200


@pytest.mark.both_databases
def test_warriors_sent_before_registering_are_offered_and_only_ticked_ones_added(database):
    make_hill(database)
    browser = browser_of(database)
    mine, _ = (send_from(database, browser, number) for number in (1, 2))
    strangers = send_from(database, browser_of(database), 3)
    offer = browser.post("/register", data={"name": "Ada", "password": PASSWORD}, follow_redirects=True).text
    assert ("Bomber 1" in offer, "Bomber 2" in offer, "Bomber 3" in offer) == (True, True, False)
    assert not any(row.account for row in table(database))
    browser.post("/me/adopt", data={"warrior": [mine, strangers, "x"]})
    assert [row.name for row in table(database) if row.account] == ["Bomber 1"]
    elsewhere = browser_of(database)
    sign_in(elsewhere)
    assert "private-comment" in elsewhere.get(f"/warriors/{mine}").text


def test_a_warrior_is_added_under_the_id_that_new_rules_gave_it(database):
    hill, browser = make_hill(database), browser_of(database)
    first_id = send_from(database, browser, 1)
    with database.write() as session:
        change_terms(session, hill.id, Terms.named("nano", rounds=10, permute=False), agreed=True)
    work_off(database)
    browser.post("/register", data={"name": "Ada", "password": PASSWORD})
    browser.post("/me/adopt", data={"warrior": first_id})
    assert [(row.account, row.warrior_id != first_id) for row in table(database)] == [("Ada", True)]
