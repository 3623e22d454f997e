"""One-time links with which an account's holder replaces a lost password. Start at issue_reset_link()."""

from datetime import datetime, timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from hill.accounts.accounts import hash_new_password, store_password
from hill.accounts.evolver import is_evolver
from hill.accounts.passwords import hash_secret, new_secret
from hill.errors import ConflictError, ForbiddenError, NotFoundError
from hill.settings import Settings
from hill.storage.database import Database, rows_changed, upsert
from hill.storage.models import Account, ResetLink
from hill.storage.site_url import site_url

RESET_HOURS = 48
SPENT_LINK = "This link has been used or replaced, or has expired. Ask an operator for a new one."


def issue_reset_link(
    session: Session, settings: Settings, account: Account, now: datetime, *, operators_too: bool = False
) -> str:
    """A link that replaces any earlier one. The old password works until the link is used."""
    if is_evolver(session, account.id):
        raise ConflictError("The evolver's account has no password.")
    if account.is_suspended:
        raise ConflictError(f"{account.name} is suspended. Restore the account first.")
    if account.is_operator and not operators_too:  # or one operator could lock out all the others
        raise ForbiddenError("For an operator's account, run `corehill reset NAME` on the server.")
    token = new_secret()
    values = {"token_hash": hash_secret(token), "expires_at": now + timedelta(hours=RESET_HOURS)}
    row = upsert(session, ResetLink).values(account_id=account.id, **values)
    session.execute(row.on_conflict_do_update(index_elements=["account_id"], set_=values))
    return f"{site_url(session, settings)}/reset?token={token}"


def account_to_reset(session: Session, token: str, now: datetime) -> Account:
    is_valid = ResetLink.token_hash == hash_secret(token), ResetLink.expires_at > now
    if account := session.scalar(select(Account).join(ResetLink).where(*is_valid, ~Account.is_suspended)):
        return account
    raise NotFoundError(SPENT_LINK)


def reset_password(database: Database, token: str, password: str, now: datetime) -> Account:
    """Use up the link, set the password, and sign the account out everywhere."""
    password_hash = hash_new_password(password)
    with database.write() as session:
        account = account_to_reset(session, token, now)
        if not rows_changed(session, delete(ResetLink).where(ResetLink.token_hash == hash_secret(token))):
            raise NotFoundError(SPENT_LINK)
        store_password(session, account, password_hash)
        return account
