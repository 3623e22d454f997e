"""Everything that an operator can configure. Each field is also the variable COREHILL_<FIELD>."""

import difflib
import logging
import os
import re
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from pydantic import Field, HttpUrl, PositiveFloat, PositiveInt, RedisDsn, ValidationError, field_validator
from pydantic_core import PydanticUseDefault
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict
from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from hill.errors import InvalidError
from hill.rules.terms import CLASSICS

ENV_PREFIX = "COREHILL_"
OTHER_VARIABLES = {"URL", "TOKEN", "PASSWORD", "EVOLVER_URL", "EVOLVER_STATE"}
"""With the same prefix, but read by a hill's clients."""
# For a service named corehill or corehill-web, Kubernetes sets these, and a PORT that starts with the scheme.
SERVICE_LINK = re.compile(r"(\w+_)?(SERVICE_HOST|SERVICE_PORT|PORT_\d+_TCP)(_\w+)?")
SERVICE_LINK_SCHEME = "tcp://"

log = logging.getLogger(__name__)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=ENV_PREFIX, env_ignore_empty=True, frozen=True)

    data: Path = Field(default_factory=lambda: platformdirs.user_data_path("corehill", appauthor=False))
    database_url: str | None = Field(default=None, repr=False)
    """Unset: SQLite, in the data folder."""
    broker_url: str | None = Field(default=None, repr=False)
    """Unset: a worker inside the server's own process."""

    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65_535)
    public_url: HttpUrl | None = None
    trusted_proxy: str | None = None
    """The address whose X-Forwarded-For and X-Forwarded-Proto are believed, or * for any."""
    default_hill: str = "94nop"
    """Where a bare `;redcode` goes."""

    classic_hills: Annotated[tuple[str, ...], NoDecode] = tuple(CLASSICS)
    """The hills to open at start if they are missing, separated by commas, or "none"."""

    worker_cores: PositiveInt | None = None
    """Unset: every core that the process may use."""
    lease_seconds: PositiveFloat = 15
    """How long the work of a silent worker waits before another takes it."""

    # A class behind one address, or a script with a folder of warriors, stays well below these.
    submissions_per_hour: PositiveInt = 3000
    checks_per_hour: PositiveInt = 100_000
    """Editor checks by one account or address. An editor asks at each pause in the typing."""
    replays_per_hour: PositiveInt = 10_000
    """Replays and playground rounds for one account or address."""
    private_tries_per_day: PositiveInt = 50
    """A submitter's trials and challenges that show results against others' private warriors."""
    waiting_per_submitter: PositiveInt = 500
    waiting_in_all: PositiveInt = 5000
    guest_tournaments: int = Field(default=50, ge=0)
    """The tournaments that accounts other than operators may hold, all together."""
    keep_unranked_days: PositiveInt = 7
    """How long trials, and evolved warriors that never fought a person's, stay stored."""

    evolver: bool = True
    """Whether `corehill serve` runs the evolver."""
    evolver_token: str | None = Field(default=None, min_length=20, repr=False)
    """Makes a separate `corehill evolver` this server's own. Unset: `corehill serve` draws one."""
    evolver_world: str | None = None
    """The preset of a world for the evolver to run."""
    evolver_cores: int = Field(default=1, ge=1, le=1024)
    """How many cores the evolver breeds on."""
    evolver_patience_minutes: float = Field(default=5, ge=0)
    """The evolver rests a hill after this long without a gain, or thrice without a rival. 0 never rests."""

    mail: bool = True
    """Whether `corehill serve` runs the mail gateway."""
    mail_address: str = Field(default="hill@localhost", pattern=r"^[A-Za-z0-9._+-]+@[A-Za-z0-9.-]+$")
    """The one recipient that is accepted, and the sender of replies."""
    mail_answers_per_hour: PositiveInt = 50
    """The messages that are answered for an address that has not been confirmed."""
    smtp_host: str = "127.0.0.1"
    smtp_port: int | None = Field(default=None, ge=0, le=65_535)
    """Unset: 8025, or any free port if that is taken."""
    imap_host: str | None = None
    """Unset: no mailbox is polled."""
    imap_port: int = Field(default=993, ge=1, le=65_535)
    imap_user: str | None = None
    """Unset: the mail address."""
    imap_password: str = Field(default="", repr=False)
    imap_folder: str = "INBOX"
    imap_poll_seconds: PositiveFloat = 15
    relay_host: str | None = None
    """Unset: replies go to a Maildir in the data folder."""
    relay_port: int = Field(default=587, ge=1, le=65_535)
    relay_tls: Literal["starttls", "tls", "none"] = "starttls"
    relay_user: str | None = None
    """Unset: no login."""
    relay_password: str = Field(default="", repr=False)
    oauth_token_url: HttpUrl | None = None
    """Set: the mailbox and the relay are logged in to with OAuth 2, in place of their passwords."""
    oauth_client_id: str = ""
    oauth_client_secret: str = Field(default="", repr=False)
    oauth_refresh_token: str = Field(default="", repr=False)
    oauth_scope: str = ""
    mail_provider: str | None = None
    """The name with which the operator's own provider signs its Authentication-Results headers."""

    log_format: Literal["text", "json"] = "text"
    log_level: Literal["debug", "info", "warning", "error"] | None = None
    """Unset: warning for `corehill serve`, and info for the separate processes."""
    metrics_token: str | None = Field(default=None, min_length=16, repr=False)
    """The bearer token that reads /metrics. An operator's API token does too."""
    stuck_seconds: PositiveFloat = 120
    """The queue is stuck when matches have waited this long, and no worker has fought for as long."""

    @field_validator("log_format", "log_level", mode="before")
    @classmethod
    def _ignore_case(cls, word: Any) -> Any:
        return word.lower() if isinstance(word, str) else word

    @field_validator("port", "smtp_port", "imap_port", "relay_port", mode="before")
    @classmethod
    def _ignore_service_link(cls, port: Any) -> Any:
        if str(port).startswith(SERVICE_LINK_SCHEME):
            raise PydanticUseDefault
        return port

    @field_validator("public_url")
    @classmethod
    def _check_public_url(cls, url: HttpUrl | None) -> HttpUrl | None:
        if url and not re.fullmatch(r"\w+://[^/]+(/[\w.~+-]+)*/?", str(url), re.ASCII):
            raise ValueError(
                "must look like https://HOST or https://HOST/PATH, with letters, digits or ._~+- in PATH"
            )
        return url

    @field_validator("database_url")
    @classmethod
    def _check_database_url(cls, text: str | None) -> str | None:
        if text is None:
            return None
        text = re.sub("^postgres://", "postgresql://", text)  # as hosting services write it
        shape = "must look like postgresql://USER:PASSWORD@HOST/NAME, with any @ in the password as %40"
        try:
            url = make_url(text)
        except (ArgumentError, ValueError):
            raise ValueError(shape) from None  # their messages quote the URL
        if url.drivername not in ("postgresql", "postgresql+psycopg", "sqlite") or "@" in (url.host or ""):
            raise ValueError(shape)
        return text

    @field_validator("broker_url")
    @classmethod
    def _check_broker_url(cls, text: str | None) -> str | None:
        if text is not None and not text.startswith("redis+socket://"):
            try:
                RedisDsn(text)
            except ValueError:
                raise ValueError("must look like redis://:PASSWORD@HOST:6379/0") from None
        return text

    @field_validator("trusted_proxy")
    @classmethod
    def _check_proxy(cls, address: str | None) -> str | None:
        return address if address is None or address == "*" else str(ip_address(address))

    @field_validator("classic_hills", mode="before")
    @classmethod
    def _read_keys(cls, keys: Any) -> Any:
        if isinstance(keys, str):
            keys = [key for key in keys.lower().replace(",", " ").split() if key != "none"]
        if unknown := set(keys) - set(CLASSICS):
            raise ValueError(f"{min(unknown)!r} is none of {', '.join(CLASSICS)}")
        return keys

    @property
    def base_url(self) -> str:
        """The address to put in links, without a slash at the end."""
        if self.public_url:
            return str(self.public_url).rstrip("/")
        host = "localhost" if self.host in ("0.0.0.0", "::") else self.host
        return _http_url(host, self.port)

    @property
    def local_url(self) -> str:
        """How a process on this machine reaches the site, past any proxy."""
        return _http_url(reachable_host(self.host), self.port) + self.site_path

    @property
    def site_path(self) -> str:
        """The path that the site is under, such as "/corewar". Empty at the root."""
        return (self.public_url.path or "").rstrip("/") if self.public_url else ""


def reachable_host(listening_on: str) -> str:
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(listening_on, listening_on)


def _http_url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def load_settings(**options: Any) -> Settings:
    """The environment's settings, overridden by those options that are not None."""
    _check_names()
    try:
        return Settings(**{name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        problems = (
            f"{ENV_PREFIX}{str(each['loc'][0]).upper()}: {each['msg'].removeprefix('Value error, ')}"
            for each in error.errors()
        )
        raise InvalidError("; ".join(problems)) from None


def _check_names() -> None:
    """A misspelt variable would leave its default in force, such as a new and empty database."""
    known = {name.upper() for name in Settings.model_fields} | OTHER_VARIABLES
    for variable, value in sorted((name.upper(), value) for name, value in os.environ.items()):
        name = variable.removeprefix(ENV_PREFIX)
        if name == variable or name in known or _is_service_link(name, value):
            continue
        if meant := difflib.get_close_matches(name, known, n=1, cutoff=0.8):
            raise InvalidError(f"{variable} is not a setting. Did you mean {ENV_PREFIX}{meant[0]}?")
        log.warning("%s is not a setting, and has no effect.", variable)


def _is_service_link(name: str, value: str) -> bool:
    return bool(SERVICE_LINK.fullmatch(name)) or (
        name.endswith("_PORT") and value.startswith(SERVICE_LINK_SCHEME)
    )
