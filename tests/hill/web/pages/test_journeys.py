"""Whole visits, in real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from hill.accounts.ownership import Identity
from hill.web.app import create_app
from testbed.servers import PATIENCE_SECONDS, running_server, serving, wait_until
from tests.support.hills import bomber, fill, make_hill, names, send, work_off
from tests.support.routes import PASSWORD
from tests.support.scene import MARKUP, build_scene

PATIENCE_MS = PATIENCE_SECONDS * 1000


@pytest.fixture(autouse=True)
def patient(page):
    page.set_default_timeout(PATIENCE_MS)
    expect.set_options(timeout=30_000)


@pytest.fixture
def site(database):
    with serving(create_app(database)) as url:
        yield url


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def watch_to_the_end(page):
    page.wait_for_selector("[data-replay][data-turn]")
    press(page, "To the end")
    expect(page.locator(".replay [data-part=status]")).to_contain_text(re.compile("wins|tie", re.IGNORECASE))


def test_a_newcomer_goes_from_the_home_page_to_a_replay_on_a_real_server(page, tmp_path):
    with running_server(tmp_path / "data", classic_hills="nano") as server:
        wait_until(lambda: len(server.standings("nano")) > 2)
        page.goto(server.url)
        name = re.search(";name (.*)", page.locator("textarea[name=source]").input_value())[1]
        press(page, "Challenge the Nano hill")
        press(page, "See the standings")
        own = page.locator("tr", has_text="yours")
        expect(own).to_contain_text(name)
        own.get_by_role("link", name=name).click()
        press(page, "Watch")
        watch_to_the_end(page)

        page.goto(wait_until(lambda: re.search(r"http\S+/setup\S+", server.log.read_text()))[0])
        page.get_by_label("Name").fill("Ada")
        page.get_by_label("Password").fill(PASSWORD)
        press(page, "Make the account")
        page.get_by_role("link", name="Operate").click()
        press(page, "Pause")
        expect(page.get_by_role("button", name="Resume")).to_be_visible()


def test_progress_shows_the_queue_then_the_result_and_keeps_the_secret(page, database, site):
    make_hill(database, details={"title": "Test"})
    fill(database, [bomber(1)], publish=True)
    for number in range(2, 40):
        send(database, bomber(number), identity=Identity(network_address=f"192.0.2.{number}"))
    page.goto(f"{site}/hills/test/submit")
    page.click(".CodeMirror")
    page.keyboard.insert_text(bomber(99))
    expect(page.locator("[data-part=status]")).to_contain_text("Assembles")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#outcome")).to_contain_text("Place 39 in the queue")
    work_off(database)
    expect(page.locator(".results tbody tr")).to_have_count(39)
    expect(page.locator(".secret")).to_be_visible()

    press(page, "Its page")
    press(page, "Kill")
    press(page, "Yes, go on")
    page.wait_for_selector("#outcome")
    work_off(database)
    expect(page.locator("#outcome")).to_contain_text("Bomber 99 was killed")
    assert "Bomber 99" not in names(database)


def test_the_lesson_leads_to_the_playground_which_also_takes_public_warriors(page, database, site):
    make_hill(database)
    make_hill(database, "big", "94nop")
    fill(database, [bomber(1), bomber(2)], publish=True)
    page.goto(f"{site}/learn")
    press(page, "Watch Scanner against Stone")
    watch_to_the_end(page)
    expect(page.locator(".roster")).to_contain_text("Scanner")

    page.get_by_label("Rules").select_option("test")
    for index, side in enumerate(("first", "second"), start=1):
        page.get_by_label(f"as the {side}").select_option(str(index))
        expect(page.locator(f"textarea[name={side}]")).to_have_value(re.compile(f"Bomber {index}"))
    press(page, "Fight")
    expect(page.locator(".roster")).to_contain_text("Bomber 2")


def test_markup_stays_text_and_every_page_fits_a_phone(page, database, site):
    values = build_scene(database).values
    page.set_viewport_size({"width": 360, "height": 700})
    paths = [f"/hills/test{view}" for view in ("", "/matrix", "/history", "/hall-of-fame", "/submit")]
    paths += [f"/warriors/{values['warrior_id'][0]}", f"/challenges/{values['challenge_id'][1]}"]
    for path in ["/", f"/matches/{min(values['match_id'])}", *paths]:
        page.goto(site + path)
        expect(page.locator("main")).to_contain_text(MARKUP)
        assert page.locator("main img, a[href^=javascript]").count() == 0, path
        assert page.evaluate("() => document.documentElement.scrollWidth") == 360, path
