"""Sign browsers in and out, and remember which warriors they own. Start at browser_identity()."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import ParamSpec, TypeVar

from flask import Flask, Response, after_this_request, current_app, request, session
from flask_login import LoginManager, UserMixin, current_user, login_user, logout_user
from flask_wtf.csrf import generate_csrf

from hill.accounts.accounts import account_for_login
from hill.accounts.guessing import new_browser_mark, own_mark
from hill.accounts.ownership import Identity, proof_of
from hill.accounts.sign_outs import COOKIE_LIFETIME, has_signed_out, record_sign_out
from hill.errors import ForbiddenError
from hill.storage.database import Database
from hill.storage.models import Account, Warrior
from hill.storage.models.base import utc_now

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

PROVEN = "warriors"
MAX_PROVEN = 100  # keeps the cookie well under the 4 KB that browsers store
# The CSRF secret names the browser: a cookie has one before it gains any right, and keeps it until Sign out.
BROWSER_ID = "csrf_token"

MARKS_COOKIE = "corehill_known"  # apart from the session, because it must outlast Sign out
MAX_MARKS = 20
MARKS_LIFETIME = timedelta(days=365)


class SignedInUser(UserMixin):  # type: ignore[misc]
    def __init__(self, account: Account) -> None:
        self.account = account
        self.id = account.login_id


def init_app(app: Flask, database: Database) -> None:
    def load(login_id: str) -> SignedInUser | None:
        with database.read() as stored:
            account = account_for_login(stored, login_id)
        return SignedInUser(account) if account else None

    @app.before_request
    def forget_signed_out_cookie() -> None:
        if request.endpoint == "static" or BROWSER_ID not in session:
            return
        with database.read() as stored:
            if has_signed_out(stored, session[BROWSER_ID]):
                session.clear()
                generate_csrf()

    app.permanent_session_lifetime = COOKIE_LIFETIME  # Flask holds every session cookie to this age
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


def browser_marks() -> list[str]:
    """The marks of the accounts that this browser has signed in to. See hill.accounts.guessing."""
    return [mark for mark in request.cookies.get(MARKS_COOKIE, "").split(".") if mark.isalnum()][-MAX_MARKS:]


def start_session(account: Account) -> None:
    login_user(SignedInUser(account))
    earlier = own_mark(account, browser_marks())
    marks = [*(each for each in browser_marks() if each != earlier), new_browser_mark(account)][-MAX_MARKS:]

    @after_this_request
    def keep_marks(response: Response) -> Response:
        is_secure = current_app.config["SESSION_COOKIE_SECURE"]
        response.set_cookie(
            MARKS_COOKIE,
            ".".join(marks),
            MARKS_LIFETIME,
            path=request.script_root or "/",
            secure=is_secure,
            httponly=True,
            samesite="Lax",
        )
        return response


def end_session(database: Database) -> None:
    """Sign this browser out, and with it every copy of its cookie."""
    with database.write() as stored:
        record_sign_out(stored, session[BROWSER_ID], utc_now())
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
