"""What the daemon remembers of each hill, and the folder that keeps it. Start at Store."""

import logging
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, TypeVar
from urllib.parse import quote

from pydantic import Field

from evolver.daemon.standings import Resident, Standings
from evolver.files import write_whole
from evolver.genome import Genome
from evolver.saved import DamageError, SavedFormat, read_at_most, require
from evolver.search.state import CheckpointError, RunState, load_checkpoint, save_checkpoint
from mars import printable

KEPT_ATTEMPTS = 30
KEPT_RESULTS = 6
KEPT_DEPARTED = 200  # published warriors that have left the hill. Each is fetched again after a restart
ABANDONED_SECONDS = 30 * 86_400
MAX_PASSWORD_BYTES = 200

Loaded = TypeVar("Loaded")
Text = Annotated[str, Field(max_length=300)]  # as much as the server takes in a report
Moment = Annotated[float, Field(ge=0, le=10**10)]
Outcome = Literal["on trial", "held back", "challenging", "entered", "turned away", "failed"]

logger = logging.getLogger(__name__)


class Kin(NamedTuple):
    """A family, as one breeder has it. Otherwise a world's champion would hardly ever get a place."""

    breeder: str
    family: str


@dataclass
class Attempt:
    """One candidate sent to a hill: a trial, and then a challenge if the trial was good enough."""

    at: Moment
    name: Text
    breeder: Text
    genome: Genome | None
    """None once the hill's rules have changed."""
    source: str
    expected: float
    outcome: Outcome = "on trial"
    challenge_id: str | None = None
    """The trial or challenge that is waited for. None until the server accepts the present step."""
    score: float | None = None
    rank: int | None = None
    note: Text = ""
    results: dict[int, float] = field(default_factory=dict)
    """Its real score against each resident."""
    family: Text = ""

    @property
    def kin(self) -> Kin:
        return Kin(self.breeder, self.family)

    @property
    def is_pending(self) -> bool:
        return self.outcome in ("on trial", "challenging")


@dataclass
class Ledger:
    version: Literal[1] = 1
    attempts: list[Attempt] = field(default_factory=list)
    """Oldest first."""
    rivals: list[int] = field(default_factory=list)
    fruitless_seconds: float = 0
    """Spent breeding since the last real gain or place won."""
    gain: float = 0
    """Points gained since `fruitless_seconds` was last 0."""
    bred_at: float = 0
    unprovoked_seconds: float = 0
    """Spent breeding since the last new rival or new rules."""
    originals: list[int] = field(default_factory=list)
    """The published warriors that it must not copy: the residents, and then the latest that have left."""

    def residents(self, hill: Standings) -> list[tuple[Resident, Attempt]]:
        """The daemon's warriors on the hill, best first. Matched by name, as new rules change their ids."""
        by_name = {attempt.name: attempt for attempt in self.attempts}
        return [(row, by_name[row.name]) for row in hill.standings if row.is_evolved and row.name in by_name]

    def note_originals(self, hill: Standings) -> None:
        """The starters and the daemon's own warriors belong to nobody else."""
        own = {row.warrior_id for row, _ in self.residents(hill)}
        published = (row.warrior_id for row in hill.standings if row.is_open and not row.is_starter)
        present = [each for each in published if each not in own]
        on_hill = {row.warrior_id for row in hill.standings}
        self.originals = present + [each for each in self.originals if each not in on_hill][:KEPT_DEPARTED]

    def drop_old_attempts(self, hill: Standings) -> None:
        kept = {attempt.name for _, attempt in self.residents(hill)}
        kept.update(attempt.name for attempt in self.attempts[-KEPT_ATTEMPTS:])
        self.attempts = [attempt for attempt in self.attempts if attempt.name in kept]
        for attempt in self.attempts[:-KEPT_RESULTS]:
            attempt.results = {}


_FORMAT = SavedFormat(Ledger)


class Store:
    """The daemon's state folder. A file that cannot be read is set aside, and its hill starts afresh."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        (folder / "hills").mkdir(mode=0o700, exist_ok=True)
        # One password for all warriors, kept before any is sent: an answer with a secret in it could be lost.
        path = folder / "password"
        if not path.exists():
            write_whole(path, secrets.token_hex(16).encode())
        path.chmod(0o600)
        try:
            self.password = read_at_most(path, MAX_PASSWORD_BYTES).decode(errors="replace").strip()
            require(self.password.isprintable() and "\ufffd" not in self.password, "it is not a line of text")
            require(self.password, "it is empty")
        except DamageError as error:
            remedy = "Put it back, or delete it to give up the warriors that it protects"
            raise DamageError(f"{path} is damaged ({error}). {remedy}") from None

    def load(self, key: str) -> tuple[Ledger, RunState | None]:
        ledger = _read_or_set_aside(self._path(key, "ledger"), _FORMAT.read)
        return ledger or Ledger(), _read_or_set_aside(self._path(key, "run"), load_checkpoint)

    def save_ledger(self, key: str, ledger: Ledger) -> None:
        write_whole(self._path(key, "ledger"), _FORMAT.dump(ledger))

    def save_run(self, key: str, state: RunState) -> None:
        save_checkpoint(state, self._path(key, "run"))

    def delete_abandoned(self, keys: list[str], now: float) -> None:
        """Delete the files of hills that have long been gone."""
        wanted = {self._path(key, part) for key in keys for part in ("ledger", "run")}
        for path in set((self.folder / "hills").glob("*.json")) - wanted:
            if now - path.stat().st_mtime > ABANDONED_SECONDS:
                path.unlink()

    def _path(self, key: str, part: str) -> Path:
        return self.folder / "hills" / f"{part}-{quote(key, safe='')}.json"


def _read_or_set_aside(path: Path, read: Callable[[Path], Loaded]) -> Loaded | None:
    try:
        return read(path) if path.exists() else None
    except (DamageError, CheckpointError) as error:
        kept = path.replace(path.with_suffix(".unread"))
        logger.warning("%s", printable(f"Cannot read {path}: {error}. It is now {kept}"))
        return None
