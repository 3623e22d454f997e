"""Give a view the database, and identify the sender of an API request."""

from typing import Any

from flask import current_app, request, url_for
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

import mars
from hill.accounts.accounts import account_for_token
from hill.accounts.ownership import Identity
from hill.errors import ForbiddenError
from hill.storage.database import Database
from hill.storage.models import Account
from hill.web.login import browser_identity, current_account
from hill.web.security import is_from_own_page

PASSWORD_HEADER = "X-Warrior-Password"  # never a query parameter, which logs would keep


def current_database() -> Database:
    database: Database = current_app.extensions["database"]
    return database


def absolute_url(endpoint: str, **values: Any) -> str:
    """A URL for use away from the site: under the public URL, or else where this request came to."""
    settings = current_database().settings
    root = settings.base_url if settings.public_url else request.root_url.rstrip("/")
    return root + url_for(endpoint, **values).removeprefix(request.script_root)


def api_identity(password: str | None = None) -> Identity:
    password = password or _header_password()
    if _cookie_counts():
        return browser_identity(password)
    account = api_account()
    return Identity(account.id if account else None, password, network_address=request.remote_addr)


def api_account() -> Account | None:
    if (token := _bearer_token()) is None:
        return current_account() if _cookie_counts() else None
    with current_database().read() as session:
        if account := account_for_token(session, token):
            return account
    raise _unauthorized("The API token is unknown or revoked.")


def require_account() -> Account:
    if account := api_account():
        return account
    raise _unauthorized("This needs an account. Send its API token as `Authorization: Bearer TOKEN`.")


def require_operator() -> None:
    if not require_account().is_operator:
        raise ForbiddenError("Only an operator can do that.")


def _cookie_counts() -> bool:
    """Whether to trust the cookie: in reads, which a foreign page then cannot see, and with a CSRF token."""
    if not request.cookies or _bearer_token() is not None:
        return False
    return request.method in ("GET", "HEAD") or is_from_own_page()


def _bearer_token() -> str | None:
    given = request.authorization
    return (given.token or "") if given and given.type == "bearer" else None


def _header_password() -> str | None:
    """Decode the password header. WSGI hands it over as Latin-1, whatever the client sent."""
    return mars.decode(request.headers.get(PASSWORD_HEADER, "").encode("latin-1", "replace")) or None


def _unauthorized(message: str) -> Unauthorized:
    return Unauthorized(message, www_authenticate=WWWAuthenticate("bearer"))
