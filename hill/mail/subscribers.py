"""Who wants follow-up mail, and the tokens with which they say so. Start at offer() and grant()."""

import hmac
import re
from datetime import datetime
from enum import StrEnum

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from hill.accounts.accounts import cookie_key
from hill.errors import NotFoundError
from hill.storage.database import upsert
from hill.storage.models import OutgoingMail, Subscriber

TOKEN = re.compile(r"([0-9]{1,18})-[0-9a-f]{32}")


class Wish(StrEnum):
    CONFIRM = "confirm"
    UNSUBSCRIBE = "unsubscribe"


def offer(session: Session, address: str, now: datetime) -> None:
    """Make sure that the address has a row, on which its tokens rest."""
    row = upsert(session, Subscriber).values(address=address.lower(), offered_at=now)
    session.execute(row.on_conflict_do_update(index_elements=["address"], set_={"offered_at": now}))


def subscriber_at(session: Session, address: str) -> Subscriber | None:
    return session.scalar(select(Subscriber).where(Subscriber.address == address.lower()))


def token_for(session: Session, subscriber: Subscriber, wish: Wish) -> str:
    """Signed rather than stored, and without the address, since links end up in logs. Needs a write."""
    claim = f"mail {wish} {subscriber.id} {subscriber.address}"
    return f"{subscriber.id}-{hmac.digest(cookie_key(session).encode(), claim.encode(), 'sha256').hex()[:32]}"


def subscriber_for(session: Session, token: str, wish: Wish) -> Subscriber:
    found = TOKEN.fullmatch(token)
    subscriber = session.get(Subscriber, int(found[1])) if found else None
    if subscriber is None or not hmac.compare_digest(token, token_for(session, subscriber, wish)):
        raise NotFoundError("That link or code is incomplete or has expired. Mail ;help to get a new one.")
    return subscriber


def grant(session: Session, token: str, wish: Wish, now: datetime) -> None:
    subscriber = subscriber_for(session, token, wish)
    subscriber.is_confirmed, subscriber.offered_at = wish is Wish.CONFIRM, now
    if not subscriber.is_confirmed:
        theirs = OutgoingMail.recipient == subscriber.address
        session.execute(delete(OutgoingMail).where(theirs, OutgoingMail.is_follow_up))
