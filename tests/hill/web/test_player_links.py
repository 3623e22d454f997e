"""Links to players' pages, and to archived hills."""

import html
import re

from testbed.following import catch_up
from tests.support.hills import challenge, imp, make_hill, redcode
from tests.support.imports import command


def test_each_author_in_a_table_links_to_a_page_but_a_trials_does_not(database, client):
    make_hill(database)
    challenge(database, imp(1))
    trial = challenge(database, redcode("Try", "jmp 0").replace("Test", "Zoë"), trial=True)
    catch_up(database)
    page = client.get(f"/challenges/{trial.id}").text
    (link,) = set(re.findall(r'class="player" href="([^"]+)', page))
    assert "Zoë" in page and "Imp 1" in client.get(html.unescape(link)).text
    assert "has_player" not in client.get("/api/hills/test").text + client.get("/openapi.json").text


def test_the_home_page_keeps_a_link_to_an_archived_hill(database, client):
    make_hill(database)
    command(database, "hill", "archive", "test")
    page = client.get("/").text
    assert 'href="/hills/test"' in page and "hill-card" not in page
