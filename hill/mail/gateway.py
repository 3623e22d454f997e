"""Act on a message exactly once, whichever way it came in. Start at receive()."""

import logging
from collections.abc import Sequence
from datetime import datetime
from functools import partial

from sqlalchemy.orm import Session

from hill.accounts.guessing import MailedGuessesError
from hill.errors import HillError, StorageError
from hill.mail import outbox, subscribers, wording
from hill.mail.allowances import count_answer, with_reserve
from hill.mail.commands import Answer, Step, plan
from hill.mail.forgery import Correspondent, identify, is_marked_forged, mailbox_code
from hill.mail.mime import UnreadableMailError, read_heading
from hill.mail.reader import Content, Letter, read_letter
from hill.storage.database import Database, upsert
from hill.storage.models import ReceivedMail
from hill.storage.models.base import utc_now

log = logging.getLogger(__name__)


def receive(database: Database, raw: bytes, is_from_mailbox: bool = False) -> None:
    """When this returns, all that the message does, and its reply, is committed.

    UnreadableMailError refuses it for good. After any other exception it should be delivered again.
    """
    letter = read_letter(raw)
    if letter.heading.sender is None and not letter.heading.is_automatic:
        raise UnreadableMailError("The message needs a From header with a plain ASCII address.")
    _handle(database, letter, is_from_mailbox)


def explain_refusal(database: Database, raw: bytes, error: UnreadableMailError) -> None:
    """Tell the sender why a message is unreadable. For IMAP, where no mail server bounces it."""
    _handle(database, Letter(read_heading(raw), Content(problem=str(error))), is_from_mailbox=True)


def _handle(database: Database, letter: Letter, is_from_mailbox: bool) -> None:
    address, settings = letter.heading.sender, database.settings
    if letter.heading.is_automatic or not address or address.lower() == settings.mail_address.lower():
        log.info("A message was dropped unanswered: it is a bounce, list mail or automatic, or has no sender")
        return
    if is_marked_forged(letter.heading, settings.mail_provider, is_from_mailbox):
        log.warning("A message was dropped unanswered: the mail provider marked it dmarc=fail")
        return
    sender = identify(database, letter, utc_now())
    try:
        identity = with_reserve(database, sender, utc_now())
        _commit(database, letter, sender, plan(database, identity, letter.content))
    except StorageError:
        raise
    except HillError as error:
        _commit(database, letter, sender, [partial(_refuse, error, address)])


def _refuse(error: HillError, address: str, session: Session) -> Answer:
    text = f"{error}\n\nNothing has changed."
    if isinstance(error, MailedGuessesError):
        text += wording.SEND_AGAIN_WITH_CODE.format(code=mailbox_code(session, address, utc_now().date()))
    return Answer(text)


def _commit(database: Database, letter: Letter, sender: Correspondent, steps: Sequence[Step]) -> None:
    now = utc_now()
    with database.write() as session:
        if not _is_new(session, letter, now):
            return
        answers = [step(session) for step in steps]
        closing = count_answer(session, database.settings, sender, now)
        if closing is None:
            return
        assert letter.heading.sender
        subscribers.offer(session, letter.heading.sender, now)
        text = "\n\n".join([*(answer.text for answer in answers), *letter.content.notes, *closing])
        challenge = next((answer.challenge for answer in answers if answer.challenge), None)
        outbox.answer(session, letter.heading, text, challenge)


def _is_new(session: Session, letter: Letter, now: datetime) -> bool:
    if (fingerprint := letter.fingerprint) is None:
        return True
    row = upsert(session, ReceivedMail).values(fingerprint=fingerprint, received_at=now)
    return session.scalar(row.on_conflict_do_nothing().returning(ReceivedMail.id)) is not None
