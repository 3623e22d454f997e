"""Read the table that King-of-the-Hill servers print. Start at read_text_table()."""

import re
from typing import NamedTuple

MAX_LINE_CHARACTERS = 300
SHORTEST_CUT = 12  # no server cuts a name or an author shorter than this
HEADER = re.compile(r"\bname\b.*\bauthor\b.*\bscore\b.*\bage\b", re.IGNORECASE)
# Mail quotes with ">". Rank, shares of wins, losses and ties, name and author, score, age.
ROW = re.compile(
    r"[>\s]*+\d++[.)]?\s++(?:[\d.]++\s*+/\s*+[\d.]++\s*+/\s*+[\d.]++\s++|(?:\d++\.\d++\s++){3})?+"
    r"(?P<names>\S.*?)\s++\d++(?:[.,]\d++)?\s++(?P<age>\d{1,6})\s*+",
    re.ASCII,
)


class TextRow(NamedTuple):
    line: int
    names: str
    """The name and then the author. Either may be cut short, and one space may be all that parts them."""
    age: int

    @staticmethod
    def fit(names: str, name: str, author: str) -> int:
        """How well a warrior fits a row's `names`. 0 if it does not."""
        best = 0
        for cut in [at for at, each in enumerate(f"{names} ") if each == " "]:
            name_fit, author_fit = _fit(names[:cut], name), _fit(names[cut + 1 :], author)
            if name_fit and author_fit:
                best = max(best, 2 * name_fit + author_fit)
        return best


def read_text_table(text: str) -> list[TextRow]:
    """The rows below the header. The rest of a mail or a page around them is passed over."""
    rows, is_below_header = [], False
    for number, whole_line in enumerate(text.splitlines(), 1):
        line = whole_line.replace("\N{NO-BREAK SPACE}", " ").rstrip()[:MAX_LINE_CHARACTERS]
        if is_below_header and (found := ROW.fullmatch(line)):
            rows.append(TextRow(number, found["names"], int(found["age"])))
        is_below_header = is_below_header or bool(HEADER.search(line))
    return rows


def _fit(printed: str, whole: str) -> int:
    return 2 if printed == whole else int(len(printed) >= SHORTEST_CUT and whole.startswith(printed))
