"""Sign browsers in and out, and remember which warriors they own. Start at browser_identity()."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from flask import Flask, current_app, request, session
from flask_login import LoginManager, UserMixin, current_user, login_user, logout_user

from hill.accounts.accounts import account_for_login
from hill.accounts.ownership import Identity, proof_of
from hill.errors import ForbiddenError
from hill.storage.database import Database
from hill.storage.models import Account, Warrior

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

PROVEN = "warriors"
MAX_PROVEN = 100  # keeps the cookie well under the 4 KB that browsers store


class SignedInUser(UserMixin):  # type: ignore[misc]
    def __init__(self, account: Account) -> None:
        self.account = account
        self.id = account.login_id


def init_app(app: Flask, database: Database) -> None:
    def load(login_id: str) -> SignedInUser | None:
        with database.read() as stored:
            account = account_for_login(stored, login_id)
        return SignedInUser(account) if account else None

    manager = LoginManager(app, add_context_processor=False)  # an error page must not need the database
    manager.user_loader(load)
    manager.login_view = "accounts.sign_in"
    manager.login_message, manager.login_message_category = "Sign in to go on.", "info"
    app.jinja_env.globals["current_account"] = current_account


def current_account() -> Account | None:
    return current_user.account if current_user.is_authenticated else None


def signed_in_account() -> Account:
    """For views under @login_required."""
    account: Account = current_user.account
    return account


def browser_identity(password: str | None = None) -> Identity:
    """What the cookie proves. Under /api/, ask security.is_from_own_page() first."""
    account = current_account()
    return Identity(
        account.id if account else None,
        password or None,
        network_address=request.remote_addr,
        proofs=frozenset(proof for _, proof in session.get(PROVEN, ())),
    )


def remember_warrior(warrior: Warrior) -> None:
    """Note in the cookie that this browser owns the warrior, so it need not give the password again."""
    others = [each for each in session.get(PROVEN, ()) if each[0] != warrior.id]
    session[PROVEN] = [*others, [warrior.id, proof_of(warrior)]][-MAX_PROVEN:]


def remembered_ids() -> set[int]:
    """The ids of this browser's warriors, for highlighting rows. They prove no ownership."""
    return {warrior_id for warrior_id, _ in session.get(PROVEN, ())}


def start_session(account: Account) -> None:
    login_user(SignedInUser(account))


def end_session() -> None:
    logout_user()
    session.clear()


def login_required(view: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """Flask-Login's decorator of this name, with types."""

    @wraps(view)
    def guarded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        if current_account() is None:
            to_sign_in: Answer = current_app.login_manager.unauthorized()  # type: ignore[attr-defined]
            return to_sign_in
        return view(*args, **kwargs)

    return guarded


def operator_required(view: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    @wraps(view)
    def guarded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        if not signed_in_account().is_operator:
            raise ForbiddenError("Only an operator can do that.")
        return view(*args, **kwargs)

    return login_required(guarded)
