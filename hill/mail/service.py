"""Run the whole gateway in the background. Start at running_mail()."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from hill.mail import imap, sending, smtp
from hill.periodic import repeating
from hill.settings import Settings
from hill.storage.database import Database
from hill.storage.models.base import utc_now

OUTBOX_SECONDS = 0.5
PRUNE_SECONDS = 600
STOP_SECONDS = 3  # a silent relay or mailbox is not waited for, since a cut loses nothing


@contextmanager
def running_mail(database: Database) -> Iterator[str]:
    """Receive and send mail in threads. Yields a line that says where it comes in and goes out."""
    settings, stopping = database.settings, threading.Event()

    def send() -> None:
        while not stopping.is_set() and sending.send_due(database, utc_now(), stopping):
            pass

    steps: dict[str, tuple[Callable[[], None], float]] = {
        "outbox": (send, OUTBOX_SECONDS),
        "mail pruning": (lambda: sending.prune(database, utc_now()), PRUNE_SECONDS),
    }
    if settings.imap_host:
        steps["mailbox"] = (lambda: imap.poll(database, stopping), settings.imap_poll_seconds)
    with smtp.listening(database) as port, ExitStack() as threads:
        for name, (step, seconds) in steps.items():
            threads.enter_context(repeating(name, step, seconds, stop_seconds=STOP_SECONDS))
        threads.callback(stopping.set)
        yield _summary(settings, port)


def _summary(settings: Settings, port: int) -> str:
    mailbox = f" and from the mailbox on {settings.imap_host}" if settings.imap_host else ""
    relay = settings.relay_host
    way_out = f"through {relay}" if relay else f"to the Maildir {sending.maildir_of(settings)}"
    return (
        f"Mail for {settings.mail_address} is taken by SMTP on {settings.smtp_host} port {port}{mailbox}. "
        f"Replies go {way_out}"
    )
