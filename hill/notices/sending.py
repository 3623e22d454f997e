"""Send the notices that are due. Start at send_notices()."""

import logging
import threading
import time
from datetime import datetime

from hill.notices import outbox
from hill.notices.services import deliver
from hill.notices.wording import message_of
from hill.storage.database import Database
from hill.storage.models import NoticeTarget
from hill.storage.models.base import utc_now
from hill.storage.site_url import site_url

log = logging.getLogger(__name__)

THREAD_NAME = "notice"
LAST_WAIT_SECONDS = 10  # a silent target is given up after 8


def send_notices(database: Database, now: datetime) -> list[threading.Thread]:
    """Start one message to each due target. A crash can send one twice, but never loses one.

    Each has a thread that nobody waits for, so a silent target holds up no other, and no shutdown.
    """
    with database.read() as session:
        due = outbox.due_targets(session, now)
    threads = [
        threading.Thread(target=_send_to, args=(database, each, now), name=THREAD_NAME, daemon=True)
        for each in due
    ]
    for thread in threads:
        thread.start()
    return threads


def finish_sending() -> None:
    """Let messages that have started go out, before a command ends. Cut off, they would wait out a lease."""
    deadline = time.monotonic() + LAST_WAIT_SECONDS
    for thread in threading.enumerate():
        if thread.name == THREAD_NAME:
            thread.join(max(deadline - time.monotonic(), 0))


def _send_to(database: Database, target_id: int, now: datetime) -> None:
    try:
        _send_one_message(database, target_id, now)
    except Exception:
        log.exception("Notices to target %d failed, and will be tried again", target_id)


def _send_one_message(database: Database, target_id: int, now: datetime) -> None:
    with database.write(redoable=True) as session:
        if (notices := outbox.claim(session, target_id, now)) is None:
            return
        url, ids = session.get_one(NoticeTarget, target_id).url, [notice.id for notice in notices]
        text = message_of(session, notices, site_url(session, database.settings))
        if not text:
            outbox.release(session, target_id, ids, now)
            return
    has_arrived = deliver(url, text)
    if not has_arrived:
        log.warning("Target %d did not take a notice, and will be tried again", target_id)
    with database.write() as session:
        outbox.record_outcome(session, target_id, ids, has_arrived, max(now, utc_now()))
