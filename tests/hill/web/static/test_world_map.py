"""The live map of a world, in a real browser."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from evolver.world.hosted import HostedWorld
from hill.reports.evolver_store import pause, store_world
from hill.storage.models.base import utc_now
from hill.web.app import create_app
from testbed.servers import serving
from tests.support.worlds import run, small_world

PATIENCE = {"timeout": 60_000}
SIDE = 12
COLOURS = ["ffa630", "56b4e9", "2fd0a0", "e58fc0", "f0e442", "8c8cff"]
COLOUR_AT = """(canvas, [x, y]) =>
    [...canvas.getContext("2d").getImageData(x * canvas.width, y * canvas.height, 1, 1).data]
    .slice(0, 3).map((part) => part.toString(16).padStart(2, "0")).join("")"""


@pytest.fixture
def report(database, tmp_path):
    """Runs the world a little further, stores its view as the daemon would, and gives it."""
    hosted = HostedWorld("ales", tmp_path)
    hosted.world = small_world("ales", "mutation_chance=1")

    def report():
        run(hosted.world, 49)
        hosted.advance(0)
        with database.write() as session:
            store_world(session, hosted.view(), utc_now())
        return hosted.view()

    return report


@pytest.fixture
def view(report, database, page):
    view = report()
    with serving(create_app(database)) as url:
        page.goto(f"{url}/evolver")
        expect(page.locator("[data-world]")).to_have_attribute("data-tick", "50", **PATIENCE)
        yield view


def centre(cell):
    return (cell % SIDE + 0.5) / SIDE, (cell // SIDE + 0.5) / SIDE


def test_the_map_and_plots_follow_the_world_by_species_and_style(view, report, page):
    canvas, world = page.locator("[data-part=map]"), page.locator("[data-world]")
    creatures = report()["creatures"]
    expect(world).to_have_attribute("data-tick", "100", **PATIENCE)
    for grouping, name in (("species", "grazers"), ("style", "scanner")):
        page.get_by_label("Colour and plot by").select_option(grouping)
        for group, cell in dict(zip(creatures[grouping], creatures["cell"], strict=True)).items():
            assert canvas.evaluate(COLOUR_AT, centre(cell)) == COLOURS[group]
        titles = [f"{measure} by {grouping}" for measure in ("population", "energy", "matter")]
        expect(world.locator("figcaption")).to_have_text([*titles, "resources"])
        expect(world.locator(".u-legend").first).to_contain_text(name)


def test_a_click_shows_code_and_ancestry(view, page):
    canvas, panel = page.locator("[data-part=map]"), page.locator("[data-part=creature]")
    number, cell = max(zip(view["creatures"]["genotype"], view["creatures"]["cell"], strict=True))
    (x, y), box = centre(cell), canvas.bounding_box()
    canvas.click(position={"x": x * box["width"], "y": y * box["height"]})
    assert panel.locator("pre").text_content() == view["code"][str(number)]
    ancestors = panel.get_by_role("listitem").all_text_contents()
    assert ancestors[1].startswith(f"{view['births'][str(number)][2]}: ")
    assert ancestors[-1].endswith("random code, tick 0")
    page.keyboard.press("ArrowRight")
    expect(panel.locator("h3")).not_to_contain_text(f"Genotype {number}:")


def test_an_open_page_follows_a_pause_and_a_silence(view, database, page):
    status = page.locator("[data-part=status]")
    for is_paused, silent_seconds, words in (
        (True, 0, "Paused"),
        (False, 0, "Running"),
        (True, 30, "Not reporting"),
    ):
        with database.write() as session:
            pause(session, is_paused)
            store_world(session, view, utc_now() - timedelta(seconds=silent_seconds))
        expect(status).to_contain_text(words, **PATIENCE)
    expect(status).to_contain_text("food 0.5")
    expect(page.locator("#world")).not_to_contain_text("paused", ignore_case=True)
