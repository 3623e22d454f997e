"""Every route, as people who own nothing. tests/scene.py plants what must not come out."""

import pytest

from tests.routes import browser_of, walk
from tests.scene import build_scene


@pytest.fixture
def scene(database):
    return build_scene(database)


@pytest.mark.parametrize("role", ["stranger", "other"])
def test_no_route_shows_private_source_a_secret_or_an_address(database, scene, role):
    for method, url, response in walk(browser_of(database, getattr(scene, role, None)), scene.values):
        assert response.status_code < 500, (method, url)
        answer = f"{response.headers}{response.data.decode(errors='replace')}"
        assert not [secret for secret in scene.secrets if secret in answer], (method, url)
