"""The playground, the lesson's buttons and "Why do I lose?", in real Chromium."""

import re

import pytest
from playwright.sync_api import expect
from werkzeug.exceptions import NotFound
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from hill.web.app import create_app
from testbed.servers import serving
from tests.support.hills import at, bomber, fill, imp, loser, make_hill, work_off

STONE = ";name Stone\nloop add #12, bomb\nmov bomb, @bomb\njmp loop\nbomb dat #0, #0"
CLEAR = ";name Clear\nmov 2, <-1\njmp -1\ndat 0, 0"


@pytest.fixture
def site(database, page):
    """Under a path, where an address that a script made up would fail."""
    expect.set_options(timeout=30_000)
    with serving(DispatcherMiddleware(NotFound(), {"/war": create_app(database)})) as url:
        yield f"{url}/war"


def part(page, name):
    return page.locator(f"[data-workbench] [data-part={name}]")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def write(page, seat, source):
    page.locator(".CodeMirror").nth(seat - 1).evaluate("(box, text) => box.CodeMirror.setValue(text)", source)


def wait_for_round(page):
    page.wait_for_selector("[data-replay][data-turn]")


def test_each_button_of_the_lesson_shows_its_texts_fight_on_a_server_without_hills(page, site):
    page.goto(f"{site}/learn")
    links = {each.text_content(): each.get_attribute("href") for each in page.locator(".lesson .small").all()}
    promised = {
        "Watch Duck alone": ["100", "0", "0"],
        "Watch Imp against Duck": ["0", "0", "100"],
        "Watch Stone against Duck": ["19", "0", "81"],
        "Watch Scanner against Stone": ["49", "32", "19"],
        "Watch Scanner against Duck": ["0", "0", "100"],
        "Watch Paper against Stone": ["85", "2", "13"],
    }
    assert links.keys() == promised.keys()
    for label, counts in promised.items():
        page.goto(site.removesuffix("/war") + links[label])
        wait_for_round(page)
        assert part(page, "scores").locator("td").all_text_contents()[:4] == [label.split()[1], *counts]


def test_after_an_edit_the_playground_returns_to_the_same_round_and_cycle(page, site):
    page.goto(f"{site}/playground?rules=tiny&rounds=30")
    write(page, 1, imp(0))
    write(page, 2, imp(1))
    press(page, "Fight")
    wait_for_round(page)
    press(page, "Next round")
    wait_for_round(page)
    part(page, "cycle").fill("55")
    placement = part(page, "outcome").text_content().rpartition(",")[2]

    write(page, 1, "jmp nowhere")
    press(page, "Fight")
    expect(part(page, "refusal")).to_contain_text("line 1")
    write(page, 1, imp(2))
    press(page, "Fight")
    wait_for_round(page)
    expect(part(page, "roster")).to_contain_text("Imp 2")
    expect(part(page, "round")).to_have_value("2")
    expect(part(page, "cycle")).to_have_value("55")
    expect(part(page, "outcome")).to_contain_text(placement)


def test_a_melee_under_pasted_options_is_checked_as_it_is_fought(page, site):
    page.goto(f"{site}/playground")
    page.get_by_label("Rules").select_option(label="pMARS options…")
    page.get_by_label("Options, as in").fill("-s 400 -l 10 -c 500 -r 8")
    write(page, 1, ";assert WARRIORS == 3 && CORESIZE == 400\njmp 0")
    write(page, 2, CLEAR)
    press(page, "Add a warrior")
    status = page.locator(".editor [data-part=status]").first
    expect(status).to_have_text("1 error")
    write(page, 3, STONE)
    expect(status).to_have_text("Assembles")
    press(page, "Fight")
    expect(page.locator(".roster li")).to_have_count(3)
    expect(part(page, "options")).to_contain_text("8 rounds, as with pmars -s 400 -c 500")


def test_a_match_page_leads_from_the_picture_and_the_causes_to_the_rounds(page, database, client, site):
    make_hill(database, "test", "tiny", rounds=60)
    fill(database, [CLEAR, STONE], publish=True)
    why = client.get("/api/matches/1/explanation").json["explanation"]
    losses = [number for number, outcome in enumerate(why["outcomes"], 1) if outcome == "l" and number > 1]
    page.goto(f"{site}/matches/1")
    for number in losses[:2]:
        press(page, "Next loss")
        expect(page).to_have_url(re.compile(rf"round={number}$"))
    wait_for_round(page)
    press(page, "To the end")
    expect(part(page, "status")).to_have_text("Clear wins")

    ring = page.locator(".rounds-picture .open")
    mark = {"x": float(ring.get_attribute("cx")), "y": float(ring.get_attribute("cy"))}
    press(page, "Previous")
    expect(part(page, "round")).to_have_value(str(losses[1] - 1))
    part(page, "picture").click(position=mark)
    expect(part(page, "outcome")).to_contain_text("Stone lost")
    assert abs(float(ring.get_attribute("cx")) - mark["x"]) < 2

    assert part(page, "heat").locator("b").all_text_contents() == [str(hits or "") for hits in why["heat"]]
    part(page, "causes").get_by_role("button").first.click()
    expect(part(page, "cycle")).to_have_value(str(why["causes"][0]["median_cycle"] - 1))
    expect(page.locator(".roster .followed .next")).to_contain_text("MOV.I")
    part(page, "seat").select_option("2")
    expect(part(page, "summary")).to_contain_text("Clear lost")


def test_a_newcomer_who_is_turned_away_is_led_to_the_explanation_and_the_playground(page, database, site):
    make_hill(database, size=2)
    fill(database, [bomber(1), bomber(2)], publish=True)
    page.goto(f"{site}/hills/test/submit")
    write(page, 1, ";name Duck\n;assert 1\njmp 0")
    page.locator(".CodeMirror").click()
    page.keyboard.press("Control+Enter")
    page.wait_for_selector("#outcome")
    work_off(database)
    page.get_by_role("link", name="Why does it lose?").click()
    expect(part(page, "causes")).to_contain_text("Line 3 jmp 0 was hit with")
    page.go_back()
    page.get_by_role("link", name="Improve it in the playground").click()
    expect(part(page, "scores")).to_contain_text(re.compile("Duck.*Bomber"))


def test_the_report_says_when_the_fair_share_turned_a_warrior_away(database, client):
    make_hill(database, size=2)
    fill(database, [loser(1)], identity=at("192.0.2.1"))
    sender = at("192.0.2.2")
    fill(database, [bomber(1)], identity=sender)
    (held,) = fill(database, [";name Duck\n;assert 1\njmp 0"], identity=sender)
    (weak,) = fill(database, [loser(2)], identity=at("192.0.2.3"))
    held_page, weak_page = (
        client.get(f"/challenges/{each.challenge.public_id}").text for each in (held, weak)
    )
    assert ("has a fair share" in held_page, "Not strong enough" in held_page) == (True, False)
    assert ("has a fair share" in weak_page, "Not strong enough" in weak_page) == (False, True)
