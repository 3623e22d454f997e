import pytest

from evolver.search.methods.islands import scale


@pytest.fixture(autouse=True)
def quick_generations(monkeypatch):
    """These tests wait for generations, and do not care how strong their champions are."""
    monkeypatch.setattr(scale, "SHORT_ROUNDS", scale.SHORT_ROUNDS._replace(islands=2, broods=2))
