"""The pages that show a hill."""

import re
from xml.etree import ElementTree

import pytest

from hill.web.pages import paging
from tests.support.hills import bomber, fill, loser, make_hill, names, table

ATOM = "{http://www.w3.org/2005/Atom}"


def names_on(response):
    return re.findall(r'<a href="/warriors/\d+"><bdi>(.*?)</bdi>', response.text)


def test_standings_come_in_pages_now_and_in_the_past(database, client, monkeypatch):
    monkeypatch.setattr(paging, "PAGE_ROWS", 3)
    make_hill(database, size=None)
    fill(database, map(bomber, range(5)))
    assert names_on(client.get("/hills/test")) + names_on(client.get("/hills/test?page=2")) == names(database)
    assert names_on(client.get("/hills/test?after=2&page=9")) == names(database, after=2)


def test_a_corner_of_the_matrix_links_the_right_matches(database, client, monkeypatch):
    monkeypatch.setattr(paging, "PAGE_ROWS", 2)
    make_hill(database)
    fill(database, map(bomber, range(3)))
    cells = re.findall(r'<a href="(/matches/\d+)">(\d+)<', client.get("/hills/test/matrix?against=2").text)
    *rows, column = table(database)
    for row, (url, shown) in zip(rows, cells, strict=True):
        scores = {each["name"]: each["score"] for each in client.get(f"/api{url}").json["entrants"]}
        assert scores.keys() == {row.name, column.name} and shown == f"{scores[row.name]:.0f}"


@pytest.mark.parametrize(("terms", "has_margin"), [({}, False), ({"rounds": 20}, True)])
def test_only_sampled_scores_show_a_margin(database, client, terms, has_margin):
    make_hill(database, **terms)
    fill(database, [bomber(1), bomber(2)])
    assert ("±" in client.get("/hills/test").text) == has_margin


def test_the_feed_tells_what_changed_the_hill(database, client):
    make_hill(database, size=1, details={"title": "Bell \a \uffff"})
    fill(database, [loser(1), bomber(1, ";author \a \uffff"), loser(2)])
    entries = ElementTree.fromstring(client.get("/hills/test/feed.atom").data).findall(f"{ATOM}entry")
    assert [each.findtext(f"{ATOM}title") for each in entries] == [
        "Bomber 1 became king",
        "Loser 1 became king",
    ]
    assert "Loser 1 left: pushed off" in entries[0].findtext(f"{ATOM}summary")


@pytest.mark.parametrize("warriors", [0, 1, 4])
@pytest.mark.parametrize("terms", [{"self_fights": True}, {"melee": True, "rounds": 4, "size": 3}])
def test_every_link_leads_to_a_page(database, client, terms, warriors):
    make_hill(database, **terms)
    fill(database, map(bomber, range(warriors)), publish=True)
    seen, waiting = {"/"}, ["/"]
    while waiting:
        response = client.get(url := waiting.pop(), buffered=True, follow_redirects=True)
        assert response.status_code == 200, url
        links = (
            re.findall(r'<a [^>]*href="(/[^"#]*)', response.text) if response.mimetype == "text/html" else []
        )
        new = {
            link.replace("&amp;", "&") for link in links if "round=" not in link and "next=" not in link
        } - seen
        seen |= new
        waiting += new
    assert "/hills/test/hall-of-fame" in seen


def test_odd_numbers_in_a_query_never_fail_the_server(database, client):
    make_hill(database)
    fill(database, [bomber(1), bomber(2)], publish=True)
    urls = ["/playground", "/matches/1", "/warriors/1"]
    urls += [f"/hills/test{view}" for view in ("", "/matrix", "/history", "/hall-of-fame", "/submit")]
    for value in ("-1", "9" * 30, "x\0"):
        for name in ("page", "against", "after", "before", "copy", "replaces", "first", "round", "hill"):
            assert all(client.get(url, query_string={name: value}).status_code < 500 for url in urls)
