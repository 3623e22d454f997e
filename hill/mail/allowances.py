"""Ration an address, though anyone can put a victim's in From. Start at count_answer() and with_reserve()."""

from dataclasses import replace
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from hill.accounts.ownership import Identity, owned_by
from hill.accounts.quotas import Quota, check_unspent, spend, submission_quota
from hill.accounts.senders import sender_of
from hill.errors import TryLaterError
from hill.koth.private_tries import tries_quota
from hill.koth.submit import Submission
from hill.mail import subscribers, wording
from hill.mail.forgery import Correspondent
from hill.settings import Settings
from hill.storage.database import Database
from hill.storage.models import Warrior

CONFIRMED = Quota("answers to a confirmed address", 1000)
# A forger can name a new victim each time.
ALL_UNCONFIRMED = Quota("answers to strangers", 2000)
ALL_RESERVES = Quota("answers to strangers with a password", 2000)
RESERVES = 5  # a forger can add passwords to an address, so later ones share the last reserve


def count_answer(
    session: Session, settings: Settings, sender: Correspondent, now: datetime
) -> list[str] | None:
    """What the answer must add about the limit, or None if the limit allows no answer.

    Once an address's allowance is spent, a message with one of its warriors' passwords draws on a reserve for
    that password, which a forger cannot reach.
    """
    address = sender.identity.mail_address or ""
    subscriber = subscribers.subscriber_at(session, address)
    is_confirmed = subscriber is not None and subscriber.is_confirmed
    who = Identity(mail_address=address).submitter
    quota = CONFIRMED if is_confirmed else Quota("answers", settings.mail_answers_per_hour)
    allowances = [(who, ALL_UNCONFIRMED)]
    if sender.password_rank is not None:
        allowances.append((who + _reserve(address, sender.password_rank), ALL_RESERVES))
    for key, shared in allowances:
        try:
            spend(session, quota, key, now)
            if not is_confirmed:
                spend(session, shared, "all", now)
        except TryLaterError:
            continue
        try:
            check_unspent(session, quota, allowances[-1][0], now)
        except TryLaterError:
            return [wording.LAST_ANSWER]
        return []
    return None


def with_reserve(database: Database, sender: Correspondent, now: datetime) -> Identity:
    """The sender's identity. If the address has spent a quota, the right password opens a reserve for it."""
    identity, settings = sender.identity, database.settings
    if not (identity.password and identity.mailbox):
        return identity
    with database.read() as session:
        submitter = Submission("", None, identity).submitter
        try:
            for is_trial in (False, True):
                check_unspent(session, submission_quota(settings, is_trial), submitter, now)
            check_unspent(session, submission_quota(settings, False), identity.submitter, now)  # kills
            tries = tries_quota(settings.private_tries_per_day)
            check_unspent(session, tries, sender_of(session, identity, now).key, now)
        except TryLaterError:
            theirs = select(func.min(Warrior.id)).where(Warrior.mail_address == identity.mailbox)
            oldest = theirs.group_by(Warrior.password_hash)
            warriors = session.scalars(select(Warrior).where(Warrior.id.in_(oldest))).all()
        else:
            return identity
    # The hill's history shows whether the reserve opened, so this must count as a guess.
    if owned_by(database, identity, warriors) and sender.password_rank is not None:
        return replace(identity, reserve=_reserve(identity.mailbox, sender.password_rank))
    return identity


def _reserve(address: str, password_rank: int) -> str:
    tagged = " tagged" * ("+" in address)  # or a forger's at ann+1@ would share Ann's
    return f"{tagged} password {min(password_rank, RESERVES - 1)}"
