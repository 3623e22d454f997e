"""Word notices, so that no name can mention, format or link anything. Start at message_of()."""

import re
import unicodedata
from collections.abc import Sequence

from sqlalchemy.orm import Session

from hill.reports.following.listed import IS_SHOWN
from hill.reports.history import CAREER
from hill.storage.models import Notice, Warrior

TEST = "This is a test from Corehill. News of its hills will arrive here."
MAX_NAME_CHARACTERS = 60
# Each service has its own markup, and Slack's has no escape. A sign's full-width twin means nothing in any.
SIGNS = '@#*_~`|<>[]{}\\/:&$^"'
HARMLESS_TWINS = {ord(sign): ord(sign) - ord("!") + ord("\N{FULLWIDTH EXCLAMATION MARK}") for sign in SIGNS}
# Chats make a link of a bare host name, or of an IP address.
DOT_IN_HOST = re.compile(r"(?<=\S)[.\u3002\uff0e\uff61](?=[^\W\d]|\d+\.\d)")


def message_of(session: Session, notices: Sequence[Notice], site: str) -> str:
    """A line for each notice, but none for a warrior that has been erased or removed since."""
    wanted = Warrior.id.in_([notice.warrior_id for notice in notices])
    warriors = {row.warrior_id: row for row in session.execute(CAREER.where(wanted, IS_SHOWN))}
    lines = []
    for notice in notices:
        if notice.warrior_id is None:
            lines.append(TEST)
        elif warrior := warriors.get(notice.warrior_id):
            event = "New king" if notice.rank == 1 else f"New at rank {notice.rank}"
            by = f"from the account {inert(warrior.account)}" if warrior.account else None
            name, author, hill = map(inert, (warrior.name, warrior.author, warrior.hill))
            link = f"{site}/warriors/{warrior.warrior_id}"
            # The account comes before anything that a sender wrote, so that no name can pass for it.
            lines.append(f"{event} on {hill}{f', {by}' if by else ''}: {name} by {author} {link}")
    return "\n".join(lines)


def inert(text: str) -> str:
    """The text on one line, with look-alikes in place of the signs that a chat would act on."""
    visible = "".join(each for each in " ".join(text.split()) if unicodedata.category(each)[0] != "C")
    return DOT_IN_HOST.sub("\N{MIDDLE DOT}", visible[:MAX_NAME_CHARACTERS]).translate(HARMLESS_TWINS)
