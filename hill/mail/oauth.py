"""Get the OAuth 2 access token that logs in to the mailbox and the relay. Start at access_token()."""

import re
import ssl
import threading
import time
from typing import NamedTuple
from weakref import WeakKeyDictionary

import httpx
from pydantic import BaseModel, Field, ValidationError

from hill.accounts.passwords import hash_secret
from hill.settings import Settings
from hill.storage.database import Database
from hill.storage.models import ServerValue
from hill.storage.server_values import set_server_value

TIMEOUT_SECONDS = 30
RENEW_EARLY_SECONDS = 120
LOOPBACK = ("127.0.0.1", "[::1]", "localhost")
ROTATED = "mail refresh token"
"""Stored as the hash of the configured token, a space, and the token that has replaced it."""
ERROR_CODE = re.compile(r'"error"\s*:\s*"([a-z_]{1,40})"')


class TokenError(OSError):
    """No access token can be had now. The message holds no token."""


class _Grant(BaseModel):
    """A token server's answer (RFC 6749, 5.1)."""

    access_token: str = Field(pattern=r"^[!-~]+$", repr=False)
    expires_in: float = 600
    refresh_token: str | None = Field(default=None, repr=False)


class _Held(NamedTuple):
    token: str
    renew_at: float


_held: WeakKeyDictionary[Database, _Held] = WeakKeyDictionary()
_renewing = threading.Lock()  # the mailbox's and the relay's threads must not both spend one refresh token


def access_token(database: Database) -> str:
    with _renewing:
        held = _held.get(database)
        if held is None or held.renew_at <= time.monotonic():
            grant = _refresh(database)
            held = _held[database] = _Held(
                grant.access_token, time.monotonic() + grant.expires_in - RENEW_EARLY_SECONDS
            )
        return held.token


def forget_access_token(database: Database) -> None:
    """Call this when a login is refused, since a provider can withdraw a token early."""
    _held.pop(database, None)


def xoauth2(user: str, token: str) -> str:
    """What a client says to log in with XOAUTH2."""
    return f"user={user}\1auth=Bearer {token}\1\1"


def _refresh(database: Database) -> _Grant:
    """Use the newest refresh token, and keep its replacement. Configuring another one starts afresh."""
    configured = database.settings.oauth_refresh_token
    prefix = f"{hash_secret(configured)} "
    with database.read() as session:
        stored = session.get(ServerValue, ROTATED)
    newest = stored.value.removeprefix(prefix) if stored and stored.value.startswith(prefix) else configured
    grant = _ask(database.settings, newest)
    if grant.refresh_token and grant.refresh_token != newest:
        with database.write() as session:
            set_server_value(session, ROTATED, prefix + grant.refresh_token)
    return grant


def _ask(settings: Settings, refresh_token: str) -> _Grant:
    url = settings.oauth_token_url
    assert url
    if url.scheme != "https" and url.host not in LOOPBACK:
        raise TokenError("COREHILL_OAUTH_TOKEN_URL must start with https://.")
    if not (refresh_token and settings.oauth_client_id):
        raise TokenError("OAuth needs COREHILL_OAUTH_CLIENT_ID and COREHILL_OAUTH_REFRESH_TOKEN too.")
    form = {
        "grant_type": "refresh_token",
        "refresh_token": refresh_token,
        "client_id": settings.oauth_client_id,
        "client_secret": settings.oauth_client_secret,
        "scope": settings.oauth_scope,
    }
    try:
        answer = httpx.post(
            str(url),
            data={name: value for name, value in form.items() if value},
            timeout=TIMEOUT_SECONDS,
            verify=ssl.create_default_context(),
            trust_env=url.host not in LOOPBACK,  # which leaves out any proxy
        )
    except httpx.HTTPError as error:
        raise TokenError(f"The token server cannot be reached: {error}") from None
    if not answer.is_success:
        # Only the standard code is quoted: a server's own words may repeat what it was sent.
        code = ERROR_CODE.search(answer.text)
        raise TokenError(
            f"The token server answered {answer.status_code} {code[1] if code else 'without a reason'}. "
            "Check the COREHILL_OAUTH settings: the refresh token may have expired."
        )
    try:
        return _Grant.model_validate_json(answer.content)
    except ValidationError:
        raise TokenError("The token server's answer holds no access token.") from None
