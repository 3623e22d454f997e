"""One warrior's results against others, as `corehill submit` and `corehill bench` print them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any


def results_table(opponents: Iterable[Mapping[str, Any]]) -> str:
    """A row for each opponent, hardest first. Names go last, so that their width moves no column."""
    opponents = list(opponents)
    if opponents and len(opponents[0].get("entrants", ())) > 2:
        return _melee_table(opponents)
    rows = [_row(each, _who(each)) for each in sorted(opponents, key=lambda each: each["score"])]
    return "\n".join(["   Wins  Losses    Ties   Score  Opponent", *rows])


def _melee_table(opponents: Sequence[Mapping[str, Any]]) -> str:
    """Everyone's own figures, best first."""
    everyone = [(opponents[0], "(this warrior)"), *((each["rival"], _who(each)) for each in opponents)]
    rows = [_row(*each) for each in sorted(everyone, key=lambda each: -each[0]["score"])]
    return "\n".join(["  Alone    Died  Shared   Score  In the melee", *rows])


def _row(figures: Mapping[str, Any], who: str) -> str:
    return f"{figures['wins']:7} {figures['losses']:7} {figures['ties']:7} {figures['score']:7.1f}  {who}"


def _who(opponent: Mapping[str, Any]) -> str:
    return f"{opponent['name']} by {opponent['author']}"
