"""Accounts, their API tokens, and the one-time link that makes the first operator."""

import re
from collections.abc import Iterable

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from hill.accounts import guessing
from hill.accounts.passwords import checker, hash_password, hash_secret, new_secret
from hill.accounts.quotas import Quota, spend
from hill.errors import ConflictError, ForbiddenError, InvalidError, NotFoundError
from hill.storage.database import Database, checked_id, rows_changed, upsert
from hill.storage.models import Account, ApiToken, ResetLink, ServerValue
from hill.storage.models.base import utc_now
from hill.storage.server_values import set_server_value
from hill.storage.site_url import site_url

# ASCII only, so that nobody can take a verified name that merely looks like another's.
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9 ._'-]{1,39}")
PASSWORD_CHARACTERS = range(8, 201)
MAX_TOKENS = 20
MAX_LABEL_CHARACTERS = 80
NEW_ACCOUNTS = Quota("new accounts", 300)  # from one address, which a whole class may share
TOKEN_PREFIX = "corehill_"  # lets secret scanners recognise one
SETUP_TOKEN, COOKIE_KEY = "setup token", "cookie key"
EVOLVER_NAME = "Corehill evolver"
WRONG_LOGIN = "The name or the password is wrong."


def register(
    database: Database, name: str, password: str, submitter: str, setup_token: str | None = None
) -> Account:
    """Create an account. A setup token makes it an operator's, and is then used up."""
    name = " ".join(name.split())
    if not NAME.fullmatch(name):
        raise InvalidError(
            "A name has 2 to 40 letters (A to Z), digits, spaces, dots, hyphens or underscores."
        )
    if fold_name(name) == fold_name(EVOLVER_NAME):
        raise ConflictError(f"The name {name!r} is kept for the server's evolver.")
    values = {"name": name, "folded_name": fold_name(name), "password_hash": hash_new_password(password)}
    with database.write() as session:
        spend(session, NEW_ACCOUNTS, submitter, utc_now())
        if setup_token is not None:
            this_token = ServerValue.name == SETUP_TOKEN, ServerValue.value == hash_secret(setup_token)
            if not rows_changed(session, delete(ServerValue).where(*this_token)):
                raise ForbiddenError("This link has been used or replaced.")
        new = upsert(session, Account).values(**values, login_id=new_secret(), is_operator=bool(setup_token))
        account: Account | None = session.scalar(new.on_conflict_do_nothing().returning(Account))
        if account is None:
            raise ConflictError(f"The name {name!r} is taken.")
        return account


def sign_in(
    database: Database, name: str, password: str, guesser: str, browser_marks: Iterable[str] = ()
) -> Account:
    """Check a password. A browser that has signed in to the account before is its own guesser."""
    with database.read() as session:
        account = session.scalar(select(Account).where(Account.folded_name == fold_name(name)))
    if account is None:
        raise ForbiddenError(WRONG_LOGIN)
    if mark := guessing.own_mark(account, browser_marks):
        guesser = f"browser {hash_secret(mark)}"
    target = f"account {account.id}"
    guessing.check_may_guess(database, guesser, target)
    if not checker(password)(account.password_hash):
        guessing.count_wrong_guess(database, guesser, target)
        raise ForbiddenError(WRONG_LOGIN)
    if account.is_suspended:
        raise ForbiddenError("An operator has suspended this account.")
    return account


def set_password(database: Database, account_id: int, password: str) -> Account:
    """Change a password, and sign the account out everywhere. The caller checks the right to do it."""
    password_hash = hash_new_password(password)
    with database.write() as session:
        account = session.get_one(Account, account_id)
        store_password(session, account, password_hash)
        return account


def store_password(session: Session, account: Account, password_hash: str) -> None:
    """Replace the password, which ends every sign-in and any reset link."""
    account.password_hash, account.login_id = password_hash, new_secret()
    session.execute(delete(ResetLink).where(ResetLink.account_id == account.id))


def account_by_id(session: Session, account_id: int) -> Account:
    if account := session.get(Account, checked_id(account_id, "account")):
        return account
    raise NotFoundError("There is no such account.")


def find_account(session: Session, name: str) -> Account:
    if account := session.scalar(select(Account).where(Account.folded_name == fold_name(name))):
        return account
    raise NotFoundError("There is no such account.")


def search_accounts(session: Session, name_part: str, offset: int, limit: int) -> list[Account]:
    """The accounts whose names contain this text, newest first."""
    found = select(Account).where(Account.folded_name.contains(fold_name(name_part)))
    return list(session.scalars(found.order_by(Account.id.desc()).offset(offset).limit(limit)))


def set_suspended(session: Session, account_id: int, is_suspended: bool) -> Account:
    """A suspended account can neither sign in nor use its tokens. Its warriors stay."""
    account = account_by_id(session, account_id)
    if account.is_operator:
        raise ConflictError("An operator cannot be suspended.")
    account.is_suspended = is_suspended
    return account


def account_for_login(session: Session, login_id: str) -> Account | None:
    return session.scalar(select(Account).where(Account.login_id == login_id, ~Account.is_suspended))


def account_for_token(session: Session, token: str) -> Account | None:
    holder = select(Account).join(ApiToken).where(ApiToken.token_hash == hash_secret(token))
    return session.scalar(holder.where(~Account.is_suspended))


def issue_token(session: Session, account_id: int, label: str) -> str:
    """Create an API token and return it. Only its hash is stored, so it cannot be shown again."""
    if len(list_tokens(session, account_id)) >= MAX_TOKENS:
        raise ConflictError(f"An account holds {MAX_TOKENS} tokens at most. Revoke one first.")
    if len(label) > MAX_LABEL_CHARACTERS:
        raise InvalidError(f"A token's label may have {MAX_LABEL_CHARACTERS} characters at most.")
    token = TOKEN_PREFIX + new_secret()
    session.add(ApiToken(account_id=account_id, label=label, token_hash=hash_secret(token)))
    return token


def list_tokens(session: Session, account_id: int) -> list[ApiToken]:
    own = select(ApiToken).where(ApiToken.account_id == account_id)
    return list(session.scalars(own.order_by(ApiToken.id)))


def revoke_token(session: Session, account_id: int, token_id: int) -> None:
    own = ApiToken.account_id == account_id, ApiToken.id == checked_id(token_id, "token")
    if not rows_changed(session, delete(ApiToken).where(*own)):
        raise NotFoundError("There is no such token.")


def has_operator(session: Session) -> bool:
    return session.scalar(select(Account.id).where(Account.is_operator).limit(1)) is not None


def issue_setup_token(session: Session) -> str:
    """The secret part of a link that makes one operator's account. It replaces any earlier one."""
    token = new_secret()
    set_server_value(session, SETUP_TOKEN, hash_secret(token))
    return token


def setup_link(database: Database, *, another: bool = False) -> str | None:
    """A new link that makes an operator. Once there is one, this gives None unless `another` is set."""
    with database.write() as session:
        if has_operator(session) and not another:
            return None
        return f"{site_url(session, database.settings)}/setup?token={issue_setup_token(session)}"


def is_setup_token(session: Session, token: str) -> bool:
    stored = session.get(ServerValue, SETUP_TOKEN)
    return stored is not None and checker(token)(stored.value)


def cookie_key(session: Session) -> str:
    """The key that signs sessions, drawn on first use and shared by every process."""
    drawn = upsert(session, ServerValue).values(name=COOKIE_KEY, value=new_secret() + new_secret())
    session.execute(drawn.on_conflict_do_nothing())
    return session.get_one(ServerValue, COOKIE_KEY).value


def fold_name(name: str) -> str:
    """The form in which names are compared: without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name.lower())


def hash_new_password(password: str) -> str:
    if len(password) not in PASSWORD_CHARACTERS:
        raise InvalidError(
            f"A password has {PASSWORD_CHARACTERS[0]} to {PASSWORD_CHARACTERS[-1]} characters."
        )
    return hash_password(password)
