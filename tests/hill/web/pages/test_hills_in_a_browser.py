"""The hill form, a large matrix and charts, in real Chromium."""

import pytest
from playwright.sync_api import expect

from hill.web.app import create_app
from testbed.servers import serving
from tests.support.hills import bomber, fill, make_hill
from tests.support.routes import PASSWORD, make_account


@pytest.fixture
def site(database):
    with serving(create_app(database)) as url:
        yield url


def test_starting_from_a_classic_keeps_what_was_typed(database, page, site):
    make_account(database, "Operator", operator=True)
    page.goto(f"{site}/operator/new-hill")
    page.locator("[name=name]").fill("Operator")
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    typed = {"key": "zoe", "title": "Zoë's", "size": "7"}
    for name, value in typed.items():
        page.locator(f"#{name}").fill(value)
    for classic, core_size in (("94b", "8000"), ("tiny", "800"), ("nano", "80")):
        page.get_by_role("button", name=classic, exact=True).click()
        expect(page.get_by_role("button", pressed=True).filter(has_text=classic)).to_be_visible()
        for name, value in (typed | {"core_size": core_size}).items():
            expect(page.locator(f"#{name}")).to_have_value(value)
    page.locator("#key").press("Enter")
    expect(page.locator(".page-head")).to_contain_text("Core of 80, up to 5 instructions, 7 places")


def test_a_large_matrix_on_a_phone_keeps_its_headings_under_the_arrow_keys(database, page, site):
    make_hill(database, rounds=1)
    fill(database, map(bomber, range(30)))
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(f"{site}/hills/test/matrix")
    expect(page.locator(".heatmap a[tabindex='0']")).to_have_count(1)
    page.locator(".heatmap-wrap").focus()
    for key in ["Tab", *["ArrowDown"] * 28, *["ArrowRight"] * 27]:
        page.keyboard.press(key)
    cell = page.locator(".heatmap a:focus")
    column, row = page.locator(".heatmap thead th").nth(26), page.locator(".heatmap tbody th").nth(28)
    for each in (cell, column, row):
        expect(each).to_be_in_viewport(ratio=0.9)
    assert cell.evaluate("link => parseFloat(getComputedStyle(link).fontSize)") >= 12
    page.keyboard.press("Enter")
    page.wait_for_url("**/matches/*")


def test_a_chart_is_also_given_in_words_and_as_a_table(database, page, site):
    make_hill(database, rounds=1)
    first, *_ = fill(database, map(bomber, range(4)))
    ranks = page.request.get(f"{site}/api/warriors/{first.warrior.id}/ranks").json()["items"]
    page.goto(f"{site}/warriors/{first.warrior.id}")
    expect(page.get_by_role("img", name=f"Rank starts at 1 and ends at {ranks[-1]['rank']}")).to_be_visible()
    page.get_by_text("As a table").click()
    expect(page.locator(".chart-figures td")).to_have_text(
        [str(point[each]) for point in ranks for each in ("number", "rank")]
    )
