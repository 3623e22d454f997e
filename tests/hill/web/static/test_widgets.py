"""The page frame, charts, the heat map, paging and the polling helper."""

import re

from playwright.sync_api import expect

from testbed import widgets

site = widgets.site

POLL = """async () => {
  const { poll } = await import("/static/js/http.js");
  const seen = [];
  const onTrouble = (error) => seen.push([error.status, error.retrySeconds]);
  await poll("/status", ({ status }) => void seen.push(status), { seconds: 0.01, onTrouble })
    .catch((error) => seen.push(error.message));
  return seen;
}"""


def test_the_chosen_theme_outlasts_the_page(page, site):
    page.emulate_media(color_scheme="light")
    page.goto(site.url)
    page.get_by_label("Switch between light and dark").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(11, 16, 24)")


def test_a_chart_reads_out_its_values_and_keeps_labels_as_text(page, site):
    label = "<b>'\"</b>"
    series = [{"label": label, "values": [9, 4, 1]}]
    site.show("{{ line_chart('Rank', [1, 2, 3], series, ranks=true) }}", series=series)
    page.goto(site.url)
    page.locator(".u-over").hover()
    expect(page.locator(".u-series").last).to_have_text(f"{label}4")


def test_charts_of_nothing_and_of_one_point_are_drawn(page, site):
    site.show("""{{ line_chart("None", [], [{"label": "a", "values": []}], ranks=true) }}
        {{ line_chart("One", [1.8e9], [{"label": "a", "values": [1]}], ranks=true, time=true) }}""")
    page.goto(site.url)
    expect(page.locator(".uplot")).to_have_count(2)


def test_polling_waits_out_trouble_and_stops_at_a_refusal(page, site):
    answers = [
        {"json": {"status": "queued"}},
        {"status": 429, "headers": {"Retry-After": "1"}},
        {"json": {"status": "running"}},
        {"status": 502, "body": "<html>"},
        {"status": 404, "json": {"message": "no such challenge"}},
    ]
    page.route("**/status", lambda route: route.fulfill(**answers.pop(0)))
    page.goto(site.url)
    assert page.evaluate(POLL) == ["queued", [429, 1], "running", [502, 0], "no such challenge"]


def test_the_heat_map_colours_by_who_gets_the_better_of_a_pair(site):
    scores = [[None, 300, 100], [0, None, 150], [100, 150, None]]
    site.show("{{ heatmap(names, scores) }}", names=["<script>", '"b', "c"], scores=scores)
    html = site.test_client().get("/").text
    assert " ".join(re.findall(r'<td class="heat-(\w+)', html)) == "none 10 5 0 none 5 5 5 none"
    assert "<script>" not in html


def test_paging_links_the_ends_and_the_neighbours(site):
    site.show("{{ parts.pagination(5, 20, '/list?by=age') }}")
    html = site.test_client().get("/").text
    assert re.findall(r"by=age&amp;page=(\d+)", html) == ["4", "1", "4", "5", "6", "20", "6"]
