"""Limit the answers to an address, since anyone can put a victim's in From. Start at count_answer()."""

from datetime import datetime

from sqlalchemy.orm import Session

from hill.accounts.ownership import Identity
from hill.accounts.quotas import Quota, check_unspent, spend
from hill.accounts.senders import MAILBOX_TAG
from hill.errors import TryLaterError
from hill.mail import subscribers, wording
from hill.mail.forgery import Correspondent
from hill.settings import Settings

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
    who = Identity(mail_address=MAILBOX_TAG.sub("@", address)).submitter
    quota = CONFIRMED if is_confirmed else Quota("answers", settings.mail_answers_per_hour)
    allowances = [(who, ALL_UNCONFIRMED)]
    if sender.password_rank is not None:
        owner = f"{who} tagged" if "+" in address else who  # or a forger's at ann+1@ would share Ann's
        allowances.append((f"{owner} password {min(sender.password_rank, RESERVES - 1)}", ALL_RESERVES))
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
