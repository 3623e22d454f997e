import pytest

from tests.support.installing import ROOT, installed


@pytest.fixture(scope="session")
def from_wheel():
    with installed(ROOT) as installation:
        yield installation
