"""What protects every request: the signed cookie, CSRF tokens and response headers. Start at init_app()."""

from flask import Flask, Response, abort, request
from flask_login import current_user
from flask_wtf.csrf import CSRFError, CSRFProtect, validate_csrf
from wtforms import ValidationError

from hill.accounts.accounts import cookie_key
from hill.errors import UnconfirmedError
from hill.storage.database import Database

API_PREFIX = "/api/"
POLICY = (
    "default-src 'self'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
)
HEADERS = {
    "Content-Security-Policy": "; ".join(POLICY),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # some addresses are themselves the right to a page
    "Cross-Origin-Opener-Policy": "same-origin",
}
# With `*`, a browser lets a foreign page see only an answer to a request that had no cookie. No preflight is
# granted, so such a page cannot send a token or a password either.
FOR_ANY_ORIGIN = {"Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": "Retry-After"}
PUBLIC_DOCUMENTS = ("hills.feed", "llms.guide", "openapi.spec")


def init_app(app: Flask, database: Database) -> None:
    with database.write() as session:
        app.secret_key = cookie_key(session)
    app.config.update(
        SESSION_COOKIE_NAME="corehill",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=database.settings.base_url.startswith("https:"),
        WTF_CSRF_CHECK_DEFAULT=False,
        WTF_CSRF_TIME_LIMIT=None,  # an editor may stay open for days
        WTF_CSRF_SSL_STRICT=False,  # it compares the referrer with a Host that a proxy may have rewritten
    )
    csrf = CSRFProtect(app)

    @app.before_request
    def require_token() -> None:
        # The API needs no token, because without one it ignores the cookie: see is_from_own_page().
        if request.endpoint and not request.path.startswith(API_PREFIX):
            try:
                csrf.protect(apply_exemptions=True)
            except CSRFError:
                if request.endpoint == "accounts.sign_out":  # an old tab must still be able to sign out
                    raise UnconfirmedError(["This browser will be signed out."]) from None
                abort(400, "The form is out of date, or cookies are off. Go back, reload it and try again.")

    app.after_request(_add_headers)


def is_from_own_page() -> bool:
    """Whether one of our scripts sent this request. A foreign page can send the cookie, but not the token."""
    try:
        validate_csrf(request.headers.get("X-CSRFToken"))
    except ValidationError:
        return False
    return True


def _add_headers(response: Response) -> Response:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    is_api = request.path.startswith(API_PREFIX)
    if request.method in ("GET", "HEAD") and (is_api or request.endpoint in PUBLIC_DOCUMENTS):
        response.headers.update(FOR_ANY_ORIGIN)
    if is_api:
        # The API's answers depend on who asks, and may hold private source or a secret.
        response.headers.setdefault("Cache-Control", "no-store")
    elif response.mimetype == "text/html":
        # The back button of a shared computer must not bring back an account's pages.
        is_personal = response.status_code < 500 and current_user.is_authenticated
        response.headers.setdefault("Cache-Control", "no-store" if is_personal else "private, no-cache")
    return response
