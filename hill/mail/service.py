"""Run the whole gateway in the background. Start at running_mail()."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from hill.database import Database
from hill.mail import imap, sending, smtp
from hill.models.base import utc_now
from hill.settings import Settings

log = logging.getLogger(__name__)

OUTBOX_SECONDS = 0.5
PRUNE_SECONDS = 600
STOP_SECONDS = 3  # a silent relay or mailbox is not waited for, since a cut loses nothing


@contextmanager
def running_mail(database: Database) -> Iterator[str]:
    """Gives a line that says where mail comes in and goes out."""
    settings, stopping = database.settings, threading.Event()

    def send() -> None:
        while not stopping.is_set() and sending.send_due(database, utc_now(), stopping):
            pass

    jobs: list[tuple[Callable[[], None], float]] = [
        (send, OUTBOX_SECONDS),
        (lambda: sending.prune(database, utc_now()), PRUNE_SECONDS),
    ]
    if settings.imap_host:
        jobs.append((lambda: imap.poll(database, stopping), settings.imap_poll_seconds))
    threads = [
        threading.Thread(target=_repeat, args=(*job, stopping), name="mail", daemon=True) for job in jobs
    ]
    with smtp.listening(database) as port:
        for thread in threads:
            thread.start()
        try:
            yield _summary(settings, port)
        finally:
            stopping.set()
            for thread in threads:
                thread.join(STOP_SECONDS)


def _repeat(job: Callable[[], None], seconds: float, stopping: threading.Event) -> None:
    while not stopping.is_set():
        try:
            job()
        except Exception:
            log.exception("A step of the mail gateway failed, and will be tried again")
        stopping.wait(seconds)


def _summary(settings: Settings, port: int) -> str:
    mailbox = f" and from the mailbox on {settings.imap_host}" if settings.imap_host else ""
    way_out = (
        f"through {settings.relay_host}"
        if settings.relay_host
        else f"to the Maildir {sending.maildir_of(settings)}"
    )
    return (
        f"Mail for {settings.mail_address} is taken by SMTP on {settings.smtp_host} port {port}{mailbox}. "
        f"Replies go {way_out}"
    )
