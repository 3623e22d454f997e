"""Tell senders apart where more accounts must not buy more of the server. Start at sender_of()."""

import re
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from sqlalchemy.orm import Session

from hill.accounts.evolver import EVOLVER_KEY
from hill.accounts.ownership import Identity
from hill.storage.models import Account

ACCOUNT_IS_NEW_FOR = timedelta(days=7)
SENDER_KEY = re.compile(r"(?:\w+ at )?((?:account|address) \w+)")
MAILBOX_TAG = re.compile(r"\+.*@")  # ann+1@ and ann+2@ are one inbox


class Sender(NamedTuple):
    """Who has one room and one turn in the queue, one share of a hill, and one allowance of tries."""

    key: str
    is_own_evolver: bool = False


def sender_of(session: Session, identity: Identity, now: datetime) -> Sender:
    """An established account is a sender by itself. A new one counts as the address that it writes from."""
    account = session.get(Account, identity.account_id) if identity.account_id else None
    if account:
        is_own_evolver = account.folded_name == EVOLVER_KEY
        if is_own_evolver or account.is_operator or account.created_at <= now - ACCOUNT_IS_NEW_FOR:
            return Sender(identity.submitter, is_own_evolver)
    inbox = identity.mailbox and MAILBOX_TAG.sub("@", identity.mailbox)
    return Sender(Identity(mail_address=inbox, network_address=identity.network_address).submitter)


@lru_cache(maxsize=4096)  # every challenge asks for every resident
def sender_keys(*submitters: str | None) -> frozenset[str]:
    """The accounts and addresses in these stored `submitter` values. An import has none."""
    found = (SENDER_KEY.fullmatch(submitter or "") for submitter in submitters)
    return frozenset(each[1] for each in found if each)
