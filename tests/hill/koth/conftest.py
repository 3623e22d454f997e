import pytest

from tests.support.hills import problems


@pytest.fixture
def history_replays(database):
    """Fails a test whose hills `corehill verify` would reject."""
    yield
    assert not problems(database)
