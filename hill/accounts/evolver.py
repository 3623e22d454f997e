"""The account of the server's own evolver. Start at enrol()."""

from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from hill.accounts.accounts import EVOLVER_NAME, fold_name
from hill.accounts.passwords import hash_secret, new_secret
from hill.storage.database import upsert
from hill.storage.models import Account, ApiToken, Warrior

EVOLVER_KEY = fold_name(EVOLVER_NAME)
IS_FROM_OWN_EVOLVER = exists().where(Account.id == Warrior.account_id, Account.folded_name == EVOLVER_KEY)
"""Whether a warrior is from the server's own evolver."""


def enrol(session: Session, token: str) -> None:
    """Make this the evolver's only token. Its account has no password, so nobody signs in to it."""
    new = {"name": EVOLVER_NAME, "folded_name": EVOLVER_KEY, "password_hash": "", "login_id": new_secret()}
    session.execute(upsert(session, Account).values(**new).on_conflict_do_nothing())
    account_id = session.scalars(select(Account.id).where(Account.folded_name == EVOLVER_KEY)).one()
    token_hash = hash_secret(token)
    session.execute(
        delete(ApiToken).where(ApiToken.account_id == account_id, ApiToken.token_hash != token_hash)
    )
    only = upsert(session, ApiToken).values(account_id=account_id, label="evolver", token_hash=token_hash)
    session.execute(only.on_conflict_do_nothing())


def is_evolver(session: Session, account_id: int | None) -> bool:
    account = session.get(Account, account_id) if account_id else None
    return account is not None and account.folded_name == EVOLVER_KEY
