"""Act on a message exactly once, whichever way it came in. Start at receive()."""

import logging
import re
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy.orm import Session

from hill.accounts.ownership import Identity
from hill.accounts.quotas import Quota, check_unspent, spend
from hill.errors import HillError, StorageError, TryLaterError
from hill.mail import outbox, subscribers, wording
from hill.mail.commands import Answer, Step, plan
from hill.mail.mime import UnreadableMailError, read_heading
from hill.mail.reader import Content, Letter, read_letter
from hill.settings import Settings
from hill.storage.database import Database, upsert
from hill.storage.models import ReceivedMail
from hill.storage.models.base import utc_now

log = logging.getLogger(__name__)

# Anyone can put a victim's address in From, or a new victim's each time.
ALL_UNCONFIRMED = Quota("answers to strangers", 2000)
CONFIRMED = Quota("answers to a confirmed address", 1000)


def receive(database: Database, raw: bytes) -> None:
    """When this returns, all that the message does, and its reply, is committed.

    UnreadableMailError refuses it for good. After any other exception it should be delivered again.
    """
    letter = read_letter(raw)
    if letter.heading.sender is None and not letter.heading.is_automatic:
        raise UnreadableMailError("The message needs a From header with a plain ASCII address.")
    _handle(database, letter)


def explain_refusal(database: Database, raw: bytes, error: UnreadableMailError) -> None:
    """Tell the sender why a message is unreadable. For IMAP, where no mail server bounces it."""
    _handle(database, Letter(read_heading(raw), Content(problem=str(error))))


def _handle(database: Database, letter: Letter) -> None:
    sender = letter.heading.sender
    if letter.heading.is_automatic or not sender or sender.lower() == database.settings.mail_address.lower():
        log.info("A message was dropped unanswered: it is a bounce, list mail or automatic, or has no sender")
        return
    try:
        _commit(database, letter, sender, plan(database, sender, letter.content))
    except StorageError:
        raise
    except HillError as error:
        refusal = Answer(f"{error}\n\nNothing has changed.")
        _commit(database, letter, sender, [lambda _: refusal])


def _commit(database: Database, letter: Letter, sender: str, steps: Sequence[Step]) -> None:
    now = utc_now()
    with database.write() as session:
        if not _is_new(session, letter, now):
            return
        answers = [step(session) for step in steps]
        closing = _count_answer(session, database.settings, sender, now)
        if closing is None:
            return
        subscribers.offer(session, sender, now)
        text = "\n\n".join([*(answer.text for answer in answers), *letter.content.notes, *closing])
        outbox.answer(session, letter.heading, text)
        for answer in answers:
            if answer.challenge:
                outbox.answer(session, letter.heading, "", answer.challenge)


def _is_new(session: Session, letter: Letter, now: datetime) -> bool:
    if (fingerprint := letter.fingerprint) is None:
        return True
    row = upsert(session, ReceivedMail).values(fingerprint=fingerprint, received_at=now)
    return session.scalar(row.on_conflict_do_nothing().returning(ReceivedMail.id)) is not None


def _count_answer(session: Session, settings: Settings, sender: str, now: datetime) -> list[str] | None:
    """What the answer must add about the limit, or None if the limit allows no answer."""
    subscriber = subscribers.subscriber_at(session, sender)
    is_confirmed = subscriber is not None and subscriber.is_confirmed
    quota = CONFIRMED if is_confirmed else Quota("answers", settings.mail_answers_per_hour)
    who = Identity(mail_address=re.sub(r"\+.*@", "@", sender)).submitter  # ann+1@ and ann+2@ are one inbox
    try:
        spend(session, quota, who, now)
        if not is_confirmed:
            spend(session, ALL_UNCONFIRMED, "all", now)
    except TryLaterError:
        return None
    try:
        check_unspent(session, quota, who, now)
    except TryLaterError:
        return [wording.LAST_ANSWER]
    return []
