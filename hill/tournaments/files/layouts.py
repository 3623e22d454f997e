"""What course systems write into the names of the files in a download. Start at stamp_of()."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from typing import Literal

System = Literal["Moodle", "Canvas", "Blackboard", "Brightspace"]

PATTERNS: dict[System, re.Pattern[str]] = {
    # Ann Lee_4711_assignsubmission_file, from mod/assign/classes/downloader.php. The number is the
    # participant's in this assignment, or a group's. The default group has none.
    "Moodle": re.compile(r"(?P<owner>.+?)(_(?P<number>\d+))?_assignsubmission_(?P<kind>[a-z]+)_?"),
    # leeann_LATE_4711_90210_imp.red, from lib/content_zipper.rb. The numbers are the user's and the
    # attachment's. A group's file has the group's name, and the number of one member.
    "Canvas": re.compile(
        r"((?P<owner>[^\sA-Z.]*?)_|(?=(LATE_)?anon_))((LATE|late)_)?(?P<number>\d+|anon_[A-Za-z0-9]{5})_"
        r"(\d{3,}_(?=.)|(?=(?P<kind>text|link)\.html$))"
    ),
    # Core War_alee_attempt_2027-01-02-10-30-00_imp.red. The word "attempt" is translated.
    "Blackboard": re.compile(r"(?P<owner>.+?_.+?)_[^\W\d_]+_(?P<time>\d{4}(-\d\d){5})(_|(?=\.txt$)|$)"),
    # 4711-815 - Ann Lee - Jan 2, 2027 1030 AM - imp.red
    "Brightspace": re.compile(
        r"(?P<number>\d+)-\d+ - (?P<owner>.+?) ?- "
        r"(?P<time>((?! - ).){0,20}?\b20\d\d\b((?! - ).){4,16}?)( - |$)"
    ),
}
TIME_FORMATS = ("%Y-%m-%d-%H-%M-%S", "%b %d, %Y %I%M %p", "%B %d, %Y %I%M %p", "%d %B %Y %I%M %p")
TEAMS_VERSION = re.compile(r"(?P<folder>(.*/)?Submitted files/[^/]+/[^/]+)/Version (?P<number>\d{1,6})/")
MAX_NAME_LENGTH = 255  # as in file systems


@dataclass(frozen=True)
class Stamp:
    """The part of a name that the course system wrote, and so no student chose."""

    system: System
    owner: str
    number: str
    time: float | None
    is_text_entry: bool
    rest: str
    """What follows it: the student's own name for the file."""


@lru_cache(maxsize=4096)
def stamp_of(name: str) -> Stamp | None:
    """Read one file's or folder's name. The stamp that ends first is real: a student may imitate another."""
    matches = [(system, pattern.match(name[:MAX_NAME_LENGTH])) for system, pattern in PATTERNS.items()]
    found = [(system, match) for system, match in matches if match]
    if not found:
        return None
    system, match = min(found, key=lambda each: each[1].end())
    parts, rest = match.groupdict(""), name[match.end() :]
    is_text = parts.get("kind") in ("onlinetext", "text") or (
        system == "Blackboard" and match[0] + ".txt" == name
    )
    return Stamp(system, parts["owner"], parts.get("number", ""), _time(parts.get("time", "")), is_text, rest)


def stamp_in(path: str) -> tuple[Stamp | None, str]:
    """The outermost stamp in a path, and the path after it."""
    parts = path.split("/")
    for depth, part in enumerate(parts):
        if stamp := stamp_of(part):
            return stamp, "/".join(filter(None, [stamp.rest, *parts[depth + 1 :]]))
    return None, path


def attempt_of(path: str) -> tuple[str, float] | None:
    """Where a system keeps every attempt: a key for the sender, and a value that grows with each attempt."""
    if found := TEAMS_VERSION.match(path):
        return found["folder"], int(found["number"])
    stamp = stamp_in(path)[0]
    return (f"{stamp.system}: {stamp.number or stamp.owner}", stamp.time) if stamp and stamp.time else None


def _time(text: str) -> float | None:
    for time_format in TIME_FORMATS if text else ():
        with suppress(ValueError):
            return datetime.strptime(text, time_format).replace(tzinfo=UTC).timestamp()
    return None
