"""One warrior's results against others, as `corehill submit` and `corehill bench` print them."""

from collections.abc import Iterable, Mapping
from typing import Any


def results_table(opponents: Iterable[Mapping[str, Any]]) -> str:
    """A row for each opponent, hardest first. Names go last, so that their width moves no column."""
    rows = [
        f"{each['wins']:7} {each['losses']:7} {each['ties']:7} {each['score']:7.1f}  "
        f"{each['name']} by {each['author']}"
        for each in sorted(opponents, key=lambda each: each["score"])
    ]
    return "\n".join(["   Wins  Losses    Ties   Score  Opponent", *rows])
