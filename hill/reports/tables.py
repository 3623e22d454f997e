"""The standings as text that a terminal, a mail or a spreadsheet can take."""

from rich.cells import cell_len, set_cell_size

import mars
from hill.reports.standings import Standings
from hill.spreadsheet import csv_text

NAME_CELLS, AUTHOR_CELLS = 31, 21  # with the figures, a row fits in 79 columns
CSV_COLUMNS = (
    *("rank", "name", "author", "score", "wins", "losses", "ties", "margin", "age"),
    *("warrior_id", "account", "origin"),
)


def classic_table(standings: Standings) -> str:
    """The table that every King-of-the-Hill server has mailed, with its order of wins, losses and ties."""
    rank_cells = max(len(str(standings.population)), 2)

    def line(rank: object, shares: str, name: str, author: str, score: str, age: object) -> str:
        names = f"{_fit(name, NAME_CELLS - rank_cells)} {_fit(author, AUTHOR_CELLS)}"
        return f"{rank:>{rank_cells}} {shares} {names} {score:>6} {age:>5}\n"

    lines = [line("#", " %W/ %L/ %T", "Name", "Author", "Score", "Age")]
    for row in standings.standings:
        shares = f"{row.wins:3.0f}/{row.losses:3.0f}/{row.ties:3.0f}"
        lines.append(line(row.rank, shares, row.name, row.author, f"{row.score:.1f}", row.age))
    return "".join(lines)


def standings_csv(standings: Standings) -> str:
    return csv_text(
        [CSV_COLUMNS, *([getattr(row, each) for each in CSV_COLUMNS] for row in standings.standings)]
    )


def _fit(text: str, cells: int) -> str:
    """Cut or pad text to a width, aligned right. Some characters are two cells wide."""
    cut = set_cell_size(mars.printable(text), cells).rstrip()
    return " " * (cells - cell_len(cut)) + cut
