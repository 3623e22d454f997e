"""What the daemon remembers of each hill, and the folder that keeps it. Start at Store."""

import logging
import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from pydantic import TypeAdapter, ValidationError

from evolver.daemon.standings import Resident, Standings
from evolver.files import write_whole
from evolver.genome import Genome
from evolver.search.state import CheckpointError, RunState, load_checkpoint, save_checkpoint

KEPT_ATTEMPTS = 30
KEPT_RESULTS = 6
ABANDONED_SECONDS = 30 * 86_400

Outcome = Literal["on trial", "held back", "challenging", "entered", "turned away", "failed"]

logger = logging.getLogger(__name__)


@dataclass
class Attempt:
    """One candidate sent to a hill: a trial, and then a challenge if the trial was good enough."""

    at: float
    name: str
    breeder: str
    genome: Genome | None
    """None once the hill's rules have changed."""
    source: str
    expected: float
    outcome: Outcome = "on trial"
    challenge_id: str | None = None
    """The trial or challenge that is waited for. None until the server accepts the present step."""
    score: float | None = None
    rank: int | None = None
    note: str = ""
    results: dict[int, float] = field(default_factory=dict)
    """Its real score against each resident."""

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

    def residents(self, hill: Standings) -> list[tuple[Resident, Attempt]]:
        """The daemon's warriors on the hill, best first. Matched by name, as new rules change their ids."""
        by_name = {attempt.name: attempt for attempt in self.attempts}
        return [(row, by_name[row.name]) for row in hill.standings if row.is_evolved and row.name in by_name]

    def drop_old_attempts(self, hill: Standings) -> None:
        kept = {attempt.name for _, attempt in self.residents(hill)}
        kept.update(attempt.name for attempt in self.attempts[-KEPT_ATTEMPTS:])
        self.attempts = [attempt for attempt in self.attempts if attempt.name in kept]
        for attempt in self.attempts[:-KEPT_RESULTS]:
            attempt.results = {}


_FORMAT = TypeAdapter(Ledger)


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
        self.password = path.read_text().strip()

    def load(self, key: str) -> tuple[Ledger, RunState | None]:
        ledger, state = Ledger(), None
        try:
            if (path := self._path(key, "ledger")).exists():
                ledger = _FORMAT.validate_json(path.read_bytes())
            if (path := self._path(key, "run")).exists():
                state = load_checkpoint(path)
        except (ValidationError, CheckpointError):
            logger.warning("Cannot read %s. It is now %s", path, path.replace(path.with_suffix(".unread")))
        return ledger, state

    def save_ledger(self, key: str, ledger: Ledger) -> None:
        write_whole(self._path(key, "ledger"), _FORMAT.dump_json(ledger))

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
