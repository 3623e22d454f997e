"""Let an address confirm or stop follow-up mail, with a signed token. Start at offer() and apply_action()."""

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


class LinkAction(StrEnum):
    CONFIRM = "confirm"
    UNSUBSCRIBE = "unsubscribe"


def offer(session: Session, address: str, now: datetime) -> None:
    """Record that an address was offered follow-ups. Its tokens are made from this row."""
    row = upsert(session, Subscriber).values(address=address.lower(), offered_at=now)
    session.execute(row.on_conflict_do_update(index_elements=["address"], set_={"offered_at": now}))


def subscriber_at(session: Session, address: str) -> Subscriber | None:
    return session.scalar(select(Subscriber).where(Subscriber.address == address.lower()))


def token_for(session: Session, subscriber: Subscriber, action: LinkAction) -> str:
    """Sign a token, in a write transaction. It leaves the address out, because links end up in logs."""
    claim = f"mail {action} {subscriber.id} {subscriber.address}"
    return f"{subscriber.id}-{hmac.digest(cookie_key(session).encode(), claim.encode(), 'sha256').hex()[:32]}"


def subscriber_for(session: Session, token: str, action: LinkAction) -> Subscriber:
    found = TOKEN.fullmatch(token)
    subscriber = session.get(Subscriber, int(found[1])) if found else None
    if subscriber is None or not hmac.compare_digest(token, token_for(session, subscriber, action)):
        raise NotFoundError("That link or code is incomplete or has expired. Mail ;help to get a new one.")
    return subscriber


def apply_action(session: Session, token: str, action: LinkAction, now: datetime) -> None:
    subscriber = subscriber_for(session, token, action)
    subscriber.is_confirmed, subscriber.offered_at = action is LinkAction.CONFIRM, now
    if not subscriber.is_confirmed:
        theirs = OutgoingMail.recipient == subscriber.address
        session.execute(delete(OutgoingMail).where(theirs, OutgoingMail.is_follow_up))
