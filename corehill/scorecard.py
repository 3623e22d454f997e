"""One warrior's results against others, as `corehill submit` and `corehill bench` print them."""

from collections.abc import Iterable, Mapping
from typing import Any


def scorecard(opponents: Iterable[Mapping[str, Any]]) -> str:
    """The hardest opponent comes first. Names go last, where their width moves no column."""
    rows = [
        f"{each['wins']:7} {each['losses']:7} {each['ties']:7} {each['score']:7.1f}  "
        f"{each['name']} by {each['author']}"
        for each in sorted(opponents, key=lambda each: each["score"])
    ]
    return "\n".join(["   Wins  Losses    Ties   Score  Opponent", *rows])
