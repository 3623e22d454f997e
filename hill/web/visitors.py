"""Notice when a shared browser passes to the next person. Start at current_visitor().

That happens on signing out, on signing in to another account, and when a student leaves or another joins.
The next person gets neither the editor's drafts nor the answers to forms that were sent before.
"""

import secrets

from flask import Flask, Response, g, request, session
from flask_login import user_logged_in, user_logged_out
from werkzeug.http import parse_cookie

from hill.web.login import SignedInUser

DRAFTS_COOKIE = "corehill-drafts"  # static/js/drafts.js sets it, and drops its drafts when it is gone
STUDENT_COOKIE_PREFIX = "class-"


def init_app(app: Flask) -> None:
    user_logged_in.connect(_note_sign_in, app)
    user_logged_out.connect(_note_sign_out, app)
    app.after_request(_hand_over)


def current_visitor() -> str | None:
    """A random name for whoever uses this browser, or None without a cookie."""
    visitor: str | None = session.get("visitor") or session.get("csrf_token")
    return visitor


def _note_sign_in(_app: Flask, user: SignedInUser) -> None:
    # The cookie still names the last account after that was signed out from elsewhere.
    g.is_next_visitor = session.get("last_account", user.account.id) != user.account.id
    session["last_account"] = user.account.id


def _note_sign_out(_app: Flask, user: object) -> None:
    g.is_next_visitor = True


def _hand_over(response: Response) -> Response:
    if g.get("is_next_visitor") or _changes_student(response):
        session["visitor"] = secrets.token_hex(16)
        response.delete_cookie(DRAFTS_COOKIE)
    return response


def _changes_student(response: Response) -> bool:
    """Whether the browser was a student's, and the response ends that or brings in another."""
    given = [parse_cookie(header.partition(";")[0]) for header in response.headers.getlist("Set-Cookie")]
    return any(name.startswith(STUDENT_COOKIE_PREFIX) for name in request.cookies) and any(
        name.startswith(STUDENT_COOKIE_PREFIX) and value != request.cookies.get(name)
        for cookie in given
        for name, value in cookie.items()
    )
