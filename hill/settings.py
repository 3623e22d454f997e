"""Everything that an operator can configure. Each field is also the variable COREHILL_<FIELD>."""

from pathlib import Path
from typing import Annotated, Any

import platformdirs
from pydantic import Field, HttpUrl, PositiveFloat, PositiveInt, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from hill.errors import InvalidError
from hill.terms import CLASSICS

ENV_PREFIX = "COREHILL_"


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
    waiting_per_submitter: PositiveInt = 500
    waiting_in_all: PositiveInt = 5000
    keep_unranked_days: PositiveInt = 7
    """How long trials, and evolved warriors that never entered, stay stored."""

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
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"


def load_settings(**options: Any) -> Settings:
    """The environment's settings, overridden by those options that are not None."""
    try:
        return Settings(**{name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        problems = (
            f"{ENV_PREFIX}{str(problem['loc'][0]).upper()}: {problem['msg']}" for problem in error.errors()
        )
        raise InvalidError("; ".join(problems)) from None
