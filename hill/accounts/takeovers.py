"""Let authors take over their imported warriors, with a one-time link. Start at issue_takeover()."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, and_, delete, func, select, update
from sqlalchemy.orm import Session, joinedload

from hill.accounts.passwords import hash_secret, new_secret
from hill.errors import NotFoundError
from hill.settings import Settings
from hill.storage.database import rows_changed
from hill.storage.models import Arrival, Hill, Origin, TakeoverLink, Warrior
from hill.storage.site_url import site_url

TAKEOVER_DAYS = 14
SPENT_LINK = "This link or code has been used, or has expired. Ask for a new one."
IS_UNOWNED_IMPORT = and_(
    Warrior.submitter.startswith(f"{Origin.PERSON} imported"),
    Warrior.account_id.is_(None),
    Warrior.password_hash.is_(None),
)
FIRST_ID = func.coalesce(Warrior.lineage_id, Warrior.id)
"""A change of rules gives a warrior a new id. It is taken over under every id that it has had."""


def unowned_authors(session: Session, hill: Hill) -> list[str]:
    authors = select(Warrior.author).where(Warrior.hill_id == hill.id, IS_UNOWNED_IMPORT).distinct()
    return sorted(session.scalars(authors), key=str.casefold)


def awaits_takeover(session: Session, warrior: Warrior) -> bool:
    if warrior.account_id or warrior.password_hash:  # spares most warriors' pages a query
        return False
    return bool(session.scalar(select(IS_UNOWNED_IMPORT).where(Warrior.id == warrior.id)))


def written_by(session: Session, hill: Hill, author: str) -> Sequence[Warrior]:
    """A hill's imported warriors of exactly this author that nobody owns."""
    if warriors := _unowned(session, Warrior.hill_id == hill.id, Warrior.author == author):
        return warriors
    raise NotFoundError(f"The hill {hill.key} has no imported warrior by {author[:100]!r} that nobody owns.")


def listed_for(session: Session, address: str) -> Sequence[Warrior]:
    """The warriors that manifests gave to this address, and that nobody owns yet."""
    listed = select(Arrival.warrior_id).where(Arrival.owner_address == address.lower())
    return _unowned(session, FIRST_ID.in_(listed))


def issue_takeover(session: Session, warriors: Collection[Warrior], now: datetime) -> str:
    """A token with which anyone can take over these warriors."""
    session.execute(delete(TakeoverLink).where(TakeoverLink.expires_at < now))
    token, ids = new_secret(), [each.lineage_id or each.id for each in warriors]
    expires_at = now + timedelta(days=TAKEOVER_DAYS)
    session.add(TakeoverLink(token_hash=hash_secret(token), warrior_ids=ids, expires_at=expires_at))
    return token


def takeover_url(session: Session, settings: Settings, token: str) -> str:
    return f"{site_url(session, settings)}/me/takeover?token={token}"


def offered_by(session: Session, token: str, now: datetime) -> Sequence[Warrior]:
    is_valid = TakeoverLink.token_hash == hash_secret(token), TakeoverLink.expires_at > now
    ids = session.scalar(select(TakeoverLink.warrior_ids).where(*is_valid))
    if warriors := _unowned(session, FIRST_ID.in_(ids or [])):
        return warriors
    raise NotFoundError(SPENT_LINK)


def take_over(session: Session, token: str, now: datetime, **owner: Any) -> Sequence[Warrior]:
    """Use up the token. `owner` is an `account_id`, or a `mail_address` and a `password_hash`."""
    warriors = offered_by(session, token, now)
    theirs = FIRST_ID.in_([each.lineage_id or each.id for each in warriors])
    session.execute(delete(TakeoverLink).where(TakeoverLink.token_hash == hash_secret(token)))
    if not rows_changed(session, update(Warrior).where(theirs, IS_UNOWNED_IMPORT).values(owner)):
        raise NotFoundError(SPENT_LINK)
    return warriors


def _unowned(session: Session, *conditions: ColumnElement[bool]) -> Sequence[Warrior]:
    found = select(Warrior).where(IS_UNOWNED_IMPORT, Warrior.successor_id.is_(None), *conditions)
    return session.scalars(found.options(joinedload(Warrior.hill)).order_by(Warrior.id)).all()
