"""Read a manifest's column of dates, without ever guessing which number is the day. Start at read_dates()."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from hill.errors import InvalidError

FIRST_YEAR = 1984  # when Core War was published
NUMBERS = re.compile(
    r"(\d{1,2})([./-]) ?(\d{1,2})\2 ?(\d{4})(?:,? (\d{1,2}:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?))?"
)
DAYS = ("%Y/%m/%d", "%Y.%m.%d", "%Y-%m-%d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d-%b-%Y")
TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")


def read_dates(cells: Mapping[int, str], now: datetime) -> dict[int, datetime]:
    """By line. One date such as 25/03/2004 settles the order for all. A time without a zone is UTC."""
    texts = {line: " ".join(cell[:80].split()) for line, cell in cells.items()}
    numeric = {line: found for line, text in texts.items() if (found := NUMBERS.fullmatch(text))}
    is_day_first = any(int(each[1]) > 12 for each in numeric.values())
    is_month_first = any(int(each[3]) > 12 for each in numeric.values())
    for line, found in numeric.items():
        if is_day_first == is_month_first and int(found[1]) != int(found[3]):
            raise _refusal(line, cells[line], "could have the day or the month first")
        day, month = (found[1], found[3]) if is_day_first else (found[3], found[1])
        texts[line] = f"{found[4]}/{month}/{day} {found[5] or ''}".strip()
    dates = {}
    for line, text in texts.items():
        if (date := _parse(text)) is None or date.year < FIRST_YEAR:
            raise _refusal(line, cells[line], "cannot be read")
        dates[line] = date if date.tzinfo else date.replace(tzinfo=UTC)
        if dates[line] > now + timedelta(days=1):
            raise _refusal(line, cells[line], "is in the future")
    return dates


def _parse(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    for form in (day + time for day in DAYS for time in TIMES):
        with suppress(ValueError):
            return datetime.strptime(text.replace(",", ""), form).replace(tzinfo=UTC)
    with suppress(ValueError):  # a mail's Date header, which would also take a year of two digits
        return parsedate_to_datetime(text) if re.search(r"(?<![+-])\b\d{4}\b", text) else None
    return None


def _refusal(line: int, cell: str, problem: str) -> InvalidError:
    return InvalidError(
        f"Line {line} of the manifest: the date {cell[:40]!r} {problem}. Write it as 2004-03-25."
    )
