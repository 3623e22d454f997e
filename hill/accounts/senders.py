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


class Sender(NamedTuple):
    """Who has one room and one turn in the queue, and one allowance of tries."""

    key: str
    is_own_evolver: bool = False


def sender_of(session: Session, identity: Identity, now: datetime) -> Sender:
    """An established account is a sender by itself. A new one counts as the address that it writes from."""
    account = session.get(Account, identity.account_id) if identity.account_id else None
    if account:
        is_own_evolver = account.folded_name == EVOLVER_KEY
        if is_own_evolver or account.is_operator or account.created_at <= now - ACCOUNT_IS_NEW_FOR:
            return Sender(identity.submitter, is_own_evolver)
    return Sender(identity.address_key)


@lru_cache(maxsize=4096)  # every challenge asks for every resident
def sender_in(submitter: str | None) -> str | None:
    """The account or address in a warrior's `submitter`, whose share it counts for. An import has none."""
    found = SENDER_KEY.fullmatch(submitter or "")
    return found[1] if found else None
