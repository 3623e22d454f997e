"""Sending, replacing and killing through the site's forms."""

import html
import re
from random import Random

import pytest
from sqlalchemy import update

import mars
from hill.accounts.passwords import hash_secret
from hill.koth.starters.first_warrior import first_warrior
from hill.storage.models import Warrior
from tests.support.confirming import agree
from tests.support.hills import bomber, configure, fill, make_hill, names, redcode, send, table, work_off
from tests.support.routes import browser_of


@pytest.fixture
def hill(database):
    return make_hill(database)


@pytest.fixture
def visitor(database, hill):
    return browser_of(database)


def submit(browser, source, query="", **fields):
    return browser.post(
        f"/hills/test/submit?{query}", data={"source": source, **fields}, follow_redirects=True
    )


def secret_in(response):
    found = re.search(r'class="secret">(\w+)<', response.text)
    return found and found[1]


def editor_text(response):
    return html.unescape(re.search(r"<textarea[^>]*>\n(.*?)</textarea>", response.text, re.DOTALL)[1])


def enter(database, browser, source):
    """The secret, and the address of the warrior's page."""
    secret = secret_in(submit(browser, source))
    work_off(database)
    return secret, f"/warriors/{max(row.warrior_id for row in table(database))}"


def test_a_class_of_newcomers_gets_no_twins_and_no_warnings(hill):
    rng = Random(0)
    warriors = [mars.assemble(first_warrior(hill, rng), hill.terms.rules) for _ in range(200)]
    assert len({warrior.digest for warrior in warriors}) == 200
    assert not any(warrior.warnings for warrior in warriors)


def test_two_newcomers_are_ranked_straight_from_the_home_page(database, hill):
    for browser in (browser_of(database), browser_of(database)):
        assert submit(browser, editor_text(browser.get("/"))).status_code == 200
    work_off(database)
    assert len(names(database)) == 2


def test_the_secret_is_shown_once_and_never_cached(visitor):
    first = submit(visitor, bomber(1))
    assert secret_in(first) and first.headers["Cache-Control"] == "no-store"
    assert not secret_in(visitor.get(first.request.path))


def test_a_refused_warrior_stays_in_the_editor_with_its_errors(visitor):
    source = redcode("Broken", "mov bmob, 1")
    refused = submit(visitor, source)
    assert (refused.status_code, editor_text(refused)) == (422, source)
    assert "line 5" in refused.text


def test_a_spent_quota_says_when_to_come_back_and_keeps_the_text(database, visitor):
    configure(database, submissions_per_hour=1)
    submit(visitor, bomber(1))
    refused = submit(visitor, bomber(2))
    assert (refused.status_code, editor_text(refused)) == (429, bomber(2))
    assert int(refused.headers["Retry-After"]) > 0


def test_a_trial_changes_nothing_and_can_be_opened_again(database, visitor):
    fill(database, [bomber(1)])
    url = submit(visitor, bomber(2), trial="y").request.path
    work_off(database)
    result = visitor.get(url).text
    assert "It would" in result and names(database) == ["Bomber 1"]
    again = re.search(r'href="([^"]+copy=\d+)"', result)[1]
    assert "Bomber 2" in editor_text(visitor.get(again))
    assert browser_of(database).get(again).status_code == 404


def test_a_replacement_kills_only_if_it_assembles_and_comes_from_the_owner(database, visitor):
    _, page = enter(database, visitor, bomber(1))
    replaces = f"replaces={page.rpartition('/')[2]}"
    assert submit(visitor, "nonsense 1 2 3", replaces).status_code == 422
    assert submit(browser_of(database), bomber(3), replaces).status_code == 403
    work_off(database)
    assert names(database) == ["Bomber 1"]
    submit(visitor, bomber(2), replaces)
    work_off(database)
    assert names(database) == ["Bomber 2"]


def test_a_trial_opened_in_the_editor_keeps_the_replacement_and_the_publish_tick(database, visitor):
    _, page = enter(database, visitor, bomber(1))
    replaces = f"replaces={page.rpartition('/')[2]}"
    for number, tick in [(2, {}), (3, {"publish": "y"})]:
        url = submit(visitor, bomber(number), replaces, trial="y", **tick).request.path
        work_off(database)
        link = re.search(r'href="([^"]+copy=\d+)"', visitor.get(url).text)[1]
        editor = visitor.get(link, follow_redirects=True)
        assert f"Bomber {number}" in editor_text(editor)
        assert bool(re.search(r"<input[^>]* checked", editor.text)) == bool(tick)
    action = html.unescape(re.search(r'action="([^"]+/submit[^"]*)"', editor.text)[1])
    visitor.post(action, data={"source": editor_text(editor)})
    work_off(database)
    assert names(database) == ["Bomber 3"]


def test_the_secret_lets_another_browser_kill(database, visitor):
    secret, page = enter(database, visitor, bomber(1))
    elsewhere = browser_of(database)
    elsewhere.post(f"{page}/claim", data={"password": "a guess"})
    assert elsewhere.post(f"{page}/kill").status_code == 403
    elsewhere.post(f"{page}/claim", data={"password": f" {secret} "})
    result = agree(elsewhere, elsewhere.post(f"{page}/kill")).location
    work_off(database)
    assert names(database) == [] and "Bomber 1 was killed" in elsewhere.get(result).text


def test_a_new_password_ends_what_a_browser_remembers(database, visitor):
    _, page = enter(database, visitor, bomber(1, "; private-comment"))
    assert "private-comment" in visitor.get(page).text
    with database.write() as session:
        session.execute(update(Warrior).values(password_hash=hash_secret("another")))
    assert "private-comment" not in visitor.get(page).text


def test_a_copy_of_a_public_warrior_starts_private(database, visitor):
    original = send(database, bomber(1, ";show source")).warrior
    copied = editor_text(visitor.get(f"/hills/test/submit?copy={original.id}"))
    assert "Bomber 1" in copied and "show source" not in copied


def test_a_sampled_trial_says_so_once(database, visitor):
    fill(database, [bomber(1)])
    sent = submit(visitor, bomber(2), trial="y")
    work_off(database)
    assert (sent.text + visitor.get(sent.request.path).text).count("plays a sample") == 1
