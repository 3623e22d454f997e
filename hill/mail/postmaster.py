"""Keep mail to `postmaster` for the operator to read. Every SMTP server must take it (RFC 5321, 4.5.1)."""

import logging
import mailbox

from hill.settings import Settings

log = logging.getLogger(__name__)

MAX_MESSAGES = 100  # of up to 4 MB each


def is_postmaster(address: str, settings: Settings) -> bool:
    return address.lower() in ("postmaster", f"postmaster@{settings.mail_address.partition('@')[2].lower()}")


def keep(settings: Settings, raw: bytes) -> None:
    """Store a message, which is neither acted on nor answered. The oldest give way to it."""
    folder = settings.data / "postmaster"
    mailbox.Maildir(folder).add(raw)
    log.warning("A message for the postmaster is in %s", folder)
    for path in sorted(folder.glob("*/*"), key=lambda path: path.name)[:-MAX_MESSAGES]:
        path.unlink(missing_ok=True)
