"""Every route, as people who own nothing. tests/support/scene.py plants what must not come out."""

import csv
from xml.etree import ElementTree

import pytest

from hill.accounts.ownership import find_warrior_or_trial
from tests.support.hills import names, work_off
from tests.support.routes import browser_of, walk
from tests.support.scene import FORMULA, MARKUP, build_scene


@pytest.fixture
def scene(database):
    return build_scene(database)


def secrets_in(response, scene):
    answer = f"{response.headers}{response.data.decode(errors='replace')}"
    return {secret for secret in scene.secrets if secret in answer}


@pytest.mark.parametrize("role", ["stranger", "other"])
def test_no_route_shows_private_source_a_secret_or_an_address(database, scene, role):
    before = names(database)
    with database.read() as session:
        warriors = [find_warrior_or_trial(session, each) for each in scene.values["warrior_id"]]
    private = [warrior.id for warrior in warriors if not warrior.is_open]
    code_urls = {f"/api/warriors/{each}/load-file" for each in private}
    # A replay is packed, so no search for text would find the code in it. One match has no private warrior.
    code_urls |= {f"/api/matches/{each}/replay" for each in sorted(scene.values["match_id"])[1:]}
    for method, url, response in walk(browser_of(database, getattr(scene, role, None)), scene.values):
        assert response.status_code < 500, (method, url)
        assert not secrets_in(response, scene), (method, url)
        if url in code_urls or url.startswith("/operator"):
            assert response.status_code in (302, 401, 403, 404), (method, url)
            code_urls.discard(url)
    assert not code_urls
    work_off(database)
    assert names(database) == before


def test_an_operator_sees_no_private_source_of_a_public_hill(database, scene):
    for _, url, response in walk(browser_of(database, scene.operator), scene.values, ["GET"]):
        assert response.status_code < 500, url
        assert not secrets_in(response, scene) & {"private-comment", "private-word", "private@example.org"}, (
            url
        )


def test_text_stays_text_in_pages_feeds_and_csv(database, scene):
    """As the owner, who is shown the most. That also proves that the walk can find a secret."""
    kinds, found = set(), set()
    for _, url, response in walk(browser_of(database, scene.owner), scene.values, ["GET"]):
        found |= secrets_in(response, scene)
        if b"alert(1)" in response.data:
            kinds.add(response.mimetype)
        if response.mimetype == "text/html":
            assert not [
                each for each in ("<script>alert", "<img src=x", '="javascript:') if each in response.text
            ], url
        elif response.mimetype == "application/atom+xml":
            assert f"{MARKUP} became king" in ElementTree.fromstring(response.data).itertext()
        elif response.mimetype == "text/csv":
            assert FORMULA not in [cell for row in csv.reader(response.text.splitlines()) for cell in row], (
                url
            )
    assert kinds >= {"text/html", "application/atom+xml", "text/csv"}
    assert found >= {"private-comment", "private-label"}
