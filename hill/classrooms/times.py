"""Deadlines as a teacher types and reads them. They are stored in UTC."""

from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from hill.errors import InvalidError

YEARS = range(2000, 2200)


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"Factory", "localtime"})


def from_local(wall_time: datetime, time_zone: str) -> datetime:
    """Convert a local time to UTC. One that daylight saving skips or repeats is refused."""
    if time_zone not in time_zones():
        raise InvalidError(f"{time_zone!r} is no time zone. Choose one such as Europe/Berlin.")
    if wall_time.year not in YEARS:
        raise InvalidError(f"The year {wall_time.year} looks like a slip.")
    first, second = (wall_time.replace(tzinfo=ZoneInfo(time_zone), fold=fold) for fold in (0, 1))
    if shift := (second.astimezone(UTC) - first.astimezone(UTC)).total_seconds():
        fault = "comes twice" if shift > 0 else "is skipped"
        raise InvalidError(
            f"{wall_time:%H:%M on %d %B %Y} {fault} in {time_zone}, as the clocks change. Choose another."
        )
    return first.astimezone(UTC)


def to_local(moment: datetime, time_zone: str) -> datetime:
    return moment.astimezone(ZoneInfo(time_zone)).replace(tzinfo=None)


def time_text(moment: datetime, time_zone: str, seconds: bool = False) -> str:
    """Such as "Fri 26 Mar 2027, 17:00 CET"."""
    local = moment.astimezone(ZoneInfo(time_zone))
    clock = f"{local:%H:%M:%S}" if seconds else f"{local:%H:%M}"
    return f"{local:%a} {local.day} {local:%b %Y}, {clock} {local:%Z}"
