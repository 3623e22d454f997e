"""Queue outgoing mail, and track its retries. A message is stored in the transaction that causes it."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import delete, exists, func, or_, select, update
from sqlalchemy.orm import Session

from hill.mail.mime import Heading
from hill.storage.database import rows_changed
from hill.storage.models import Challenge, OutgoingMail, ReceivedMail, Subscriber
from hill.storage.models.base import utc_now
from hill.storage.models.challenges import UNFINISHED

RESULT_WAIT = timedelta(seconds=10)  # a first reply waits this long to take its result along
FIRST_RETRY = timedelta(seconds=5)
SLOWEST_RETRY = timedelta(hours=1)
MAX_ATTEMPTS = 130  # five days, as RFC 5321 advises
LEASE = timedelta(minutes=2)  # four time-outs of the relay: one for each step of a message
KEEP = timedelta(days=30)  # well above the days for which a mail server delivers again
MAX_FINGERPRINTS = 500_000
MAX_ERROR_CHARACTERS = 300

HAS_FAILED = OutgoingMail.due_at.is_(None)
IS_UNDER_WAY = exists().where(Challenge.id == OutgoingMail.challenge_id, Challenge.status.in_(UNFINISHED))


class Backlog(NamedTuple):
    waiting: int
    failed: int


def answer(session: Session, heading: Heading, text: str, challenge: Challenge | None = None) -> None:
    subject = heading.subject or "your message to the hill"
    session.add(
        OutgoingMail(
            recipient=heading.sender,
            subject=subject if subject.lower().startswith("re:") else f"Re: {subject}",
            thread=heading.thread,
            text=text,
            challenge=challenge,
            due_at=utc_now(),
        )
    )


def slow_answers(session: Session, now: datetime) -> list[int]:
    """The first replies that have waited long enough for their result."""
    waiting = OutgoingMail.text != "", OutgoingMail.created_at <= now - RESULT_WAIT, IS_UNDER_WAY
    return list(session.scalars(select(OutgoingMail.id).where(*waiting).order_by(OutgoingMail.id)))


def split(session: Session, mail_id: int) -> None:
    """Let a first reply go now, and queue a second one for its result."""
    mail = session.get(OutgoingMail, mail_id)
    if mail is None:
        return
    result = {
        name: getattr(mail, name) for name in ("recipient", "subject", "thread", "challenge_id", "due_at")
    }
    still_whole = update(OutgoingMail).where(OutgoingMail.id == mail_id, IS_UNDER_WAY)
    if rows_changed(
        session, still_whole.values(challenge_id=None).execution_options(synchronize_session=False)
    ):
        session.add(OutgoingMail(**result, text=""))


def due_ids(session: Session, now: datetime, limit: int) -> list[int]:
    """The messages to send now: answers before follow-ups, and then oldest first."""
    due = select(OutgoingMail.id).where(OutgoingMail.due_at <= now, ~IS_UNDER_WAY)
    return list(session.scalars(due.order_by(OutgoingMail.is_follow_up, OutgoingMail.id).limit(limit)))


def claim(session: Session, mail_id: int, now: datetime) -> OutgoingMail | None:
    """Lease a message to send it, or return None if another sender has. It is due again if this one dies."""
    lease = update(OutgoingMail).where(OutgoingMail.id == mail_id, OutgoingMail.due_at <= now)
    is_ours = rows_changed(session, lease.values(due_at=now + LEASE))
    return session.get(OutgoingMail, mail_id) if is_ours else None


def record_sent(session: Session, mail_id: int) -> None:
    session.execute(delete(OutgoingMail).where(OutgoingMail.id == mail_id))


def record_failure(session: Session, mail_id: int, error: str, now: datetime, is_final: bool = False) -> None:
    if mail := session.get(OutgoingMail, mail_id):
        pause = min(FIRST_RETRY * 2 ** min(mail.attempts, 20), SLOWEST_RETRY)
        mail.attempts, mail.error = mail.attempts + 1, error[:MAX_ERROR_CHARACTERS]
        mail.due_at = None if is_final or mail.attempts >= MAX_ATTEMPTS else now + pause


def retry(session: Session, now: datetime) -> int:
    """Make every message that met an error due now, with its attempts reset. Returns how many."""
    troubled = update(OutgoingMail).where(OutgoingMail.error.is_not(None))
    return rows_changed(session, troubled.values(due_at=now, attempts=0))


def backlog(session: Session) -> Backlog:
    in_all, waiting = session.execute(select(func.count(), func.count(OutgoingMail.due_at))).one()
    return Backlog(waiting, in_all - waiting)


def undelivered(session: Session, limit: int = 200) -> list[OutgoingMail]:
    """The messages in the outbox: those that failed for good first, then the oldest."""
    in_order = select(OutgoingMail).order_by(HAS_FAILED.desc(), OutgoingMail.id)
    return list(session.scalars(in_order.limit(limit)))


def prune(session: Session, now: datetime) -> None:
    """Delete old fingerprints, failed messages, and addresses that never confirmed or have unsubscribed."""
    cutoff, newest = now - KEEP, session.scalar(select(func.max(ReceivedMail.id))) or 0
    stale = or_(ReceivedMail.received_at < cutoff, ReceivedMail.id <= newest - MAX_FINGERPRINTS)
    session.execute(delete(ReceivedMail).where(stale))
    session.execute(delete(OutgoingMail).where(HAS_FAILED, OutgoingMail.created_at < cutoff))
    session.execute(delete(Subscriber).where(~Subscriber.is_confirmed, Subscriber.offered_at < cutoff))
