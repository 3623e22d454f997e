"""Remember which browsers have signed out, so that a copy of their cookie is worth nothing."""

from datetime import datetime, timedelta

from sqlalchemy import delete
from sqlalchemy.orm import Session

from hill.accounts.passwords import hash_secret
from hill.storage.database import upsert
from hill.storage.models import SignOut

COOKIE_LIFETIME = timedelta(days=31)
"""A cookie that was signed longer ago is refused anyway, so its sign-out need not be kept."""


def record_sign_out(session: Session, browser_id: str, now: datetime) -> None:
    session.execute(delete(SignOut).where(SignOut.signed_out_at < now - COOKIE_LIFETIME - timedelta(days=1)))
    row = upsert(session, SignOut).values(browser_hash=hash_secret(browser_id), signed_out_at=now)
    session.execute(row.on_conflict_do_nothing())


def has_signed_out(session: Session, browser_id: str) -> bool:
    return session.get(SignOut, hash_secret(browser_id)) is not None
