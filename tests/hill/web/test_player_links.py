"""The ways to a player's page, to an archived hill and to a takeover."""

import html
import re

from testbed.following import catch_up
from tests.support.hills import challenge, imp, make_hill, redcode, work_off
from tests.support.imports import arrive, close, command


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


def test_an_imported_warriors_page_tells_how_to_take_it_over(database, client, tmp_path):
    make_hill(database)
    imported = arrive(database, imp(1)).warrior_id
    close(database)
    work_off(database)
    sent = challenge(database, imp(2)).warrior.warrior_id
    for each, way, dead_end in ((imported, ";takeover", "Prove it"), (sent, "Prove it", ";takeover")):
        page = client.get(f"/warriors/{each}").text
        assert way in page and dead_end not in page
    command(database, "hill", "export", "test", tmp_path / "pages")
    assert ";takeover" not in (tmp_path / "pages" / f"warrior-{imported}.html").read_text(encoding="utf-8")
