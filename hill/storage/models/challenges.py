"""The table of challenges, which is both a hill's queue and its history, and that of imported warriors."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from secrets import token_hex
from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.ext.hybrid import hybrid_property
from sqlalchemy.orm import Mapped, mapped_column, relationship

from hill.rules.seeds import new_seed
from hill.rules.states import State
from hill.storage.models.base import NEVER_REUSE_IDS, Base, JsonOf, utc_now
from hill.storage.models.hills import Hill
from hill.storage.models.jobs import Job, Priority
from hill.storage.models.warriors import Warrior


class Kind(StrEnum):
    CHALLENGE = "challenge"
    TRIAL = "trial"
    KILL = "kill"
    REMOVAL = "removal"
    NEW_TERMS = "new terms"
    IMPORT = "import"
    ARRIVAL = "arrival"  # one warrior's part in an import


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


UNFINISHED = (Status.QUEUED, Status.RUNNING)
OPERATOR = "operator"  # the submitter of an operator's steps, and of re-entries under new rules


@dataclass(frozen=True)
class UnpaidTry:
    """Marks a challenge for which no try was spent. See hill.koth.private_tries."""

    own: list[int]
    """The private residents that its sender was known to own."""
    per_day: int
    """The allowance when it was sent."""
    reserve: str = ""
    """Its sender's Identity.reserve."""


class Challenge(Base):
    """A step in a hill's history. Kills and new terms are challenges too, so that all have one order."""

    __tablename__ = "challenge"
    __table_args__ = (
        UniqueConstraint("hill_id", "number"),
        Index(None, "status", "hill_id"),
        NEVER_REUSE_IDS,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    public_id: Mapped[str] = mapped_column(unique=True, default=lambda: token_hex(10))
    """Unguessable, because a trial is only for whoever holds its link."""
    hill_id: Mapped[int] = mapped_column(ForeignKey("hill.id", ondelete="CASCADE"))
    kind: Mapped[Kind]
    warrior_id: Mapped[int | None] = mapped_column(ForeignKey("warrior.id", ondelete="CASCADE"), unique=True)
    kills: Mapped[list[int]] = mapped_column(JsonOf(list[int]))
    submitter: Mapped[str]
    """Whose turn and tries it takes, from hill.accounts.senders.sender_of(). Never to be shown."""
    unpaid: Mapped[UnpaidTry | None] = mapped_column(JsonOf(UnpaidTry))
    priority: Mapped[int]
    turn: Mapped[int] = mapped_column(default=0)
    seed: Mapped[str]
    """Drawn on acceptance, so that nobody knows the placements before submitting."""
    status: Mapped[Status] = mapped_column(default=Status.QUEUED)
    number: Mapped[int | None]
    """Its place in the hill's recorded order, given when it starts. A trial or an arrival has none."""
    job_id: Mapped[int | None] = mapped_column(ForeignKey("job.id"), unique=True)
    submitted_at: Mapped[datetime] = mapped_column(default=utc_now)
    finished_at: Mapped[datetime | None]

    error: Mapped[str | None]
    rank: Mapped[int | None]
    score: Mapped[float | None]
    entered: Mapped[bool] = mapped_column(default=False)
    """For a trial: whether it would have."""
    departures: Mapped[dict[int, State]] = mapped_column(JsonOf(dict[int, State]), default=dict)
    """The residents that left, and why. For a trial: those that would have."""
    note: Mapped[str | None]
    """What to say beside its result: that it is sampled or partial, or that its sender's share decided it."""

    hill: Mapped[Hill] = relationship()
    warrior: Mapped[Warrior | None] = relationship()
    job: Mapped[Job | None] = relationship()

    def __init__(self, **columns: Any) -> None:
        """The scheduler needs these before the row is stored."""
        keys = {f"{name}_id": columns[name].id for name in ("hill", "warrior") if name in columns}
        super().__init__(**{"seed": new_seed(), "kills": []} | keys | columns)

    @hybrid_property
    def is_by_evolver(self) -> bool:
        return self.priority == Priority.EVOLVER


class Arrival(Base):
    """A warrior that came with an import. See hill.koth.imports."""

    __tablename__ = "arrival"

    warrior_id: Mapped[int] = mapped_column(ForeignKey("warrior.id", ondelete="CASCADE"), primary_key=True)
    import_id: Mapped[int | None] = mapped_column(ForeignKey("challenge.id", ondelete="CASCADE"), index=True)
    """None until all the import's warriors are stored."""
    age: Mapped[int]
    """The age that it came with."""
    owner_address: Mapped[str | None] = mapped_column(index=True)
    """The mail address that may take it over. Never to be shown."""
    has_fought: Mapped[bool] = mapped_column(default=False)
    scorecard: Mapped[bytes] = mapped_column(default=b"")
    """As a resident's, from when it has fought until the import is ranked."""
