"""The queue that hills, trials and classes share, and the results that workers deliver."""

from datetime import datetime
from enum import IntEnum

from sqlalchemy import JSON, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

import mars
from hill.storage.models.base import NEVER_REUSE_IDS, Base, JsonOf, utc_now


class Priority(IntEnum):
    """The lowest goes first."""

    PERSON = 10
    TRIAL = 20
    EVOLVER = 30
    STARTER = 40


class Program(Base):
    """Assembled code, and all that a worker knows of an entrant."""

    __tablename__ = "program"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    core_size: Mapped[int]
    start: Mapped[int]
    pin: Mapped[int | None]
    code: Mapped[bytes]


class Job(Base):
    """Matches under one set of rules, whose owner acts when they are all in."""

    __tablename__ = "job"
    __table_args__ = (Index(None, "is_settled", "matches_left"), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    owner: Mapped[str]
    """A key of worker.wiring.OWNERS."""
    submitter: Mapped[str]
    """Jobs of one priority take turns by this."""
    priority: Mapped[int]
    rules: Mapped[mars.Rules] = mapped_column(JsonOf(mars.Rules))
    rounds: Mapped[int]
    permute: Mapped[bool]
    matches_total: Mapped[int] = mapped_column(default=0)
    matches_left: Mapped[int] = mapped_column(default=0)
    error: Mapped[str | None]
    is_settled: Mapped[bool] = mapped_column(default=False)
    settling_failures: Mapped[int] = mapped_column(default=0)
    created_at: Mapped[datetime] = mapped_column(default=utc_now)


class Batch(Base):
    """Matches that one worker claims together. The row is deleted when their results are stored."""

    __tablename__ = "batch"
    __table_args__ = (Index(None, "priority", "turn", "id"), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    job_id: Mapped[int] = mapped_column(ForeignKey("job.id", ondelete="CASCADE"), index=True)
    priority: Mapped[int]
    turn: Mapped[int]
    attempt: Mapped[int] = mapped_column(default=0)
    """Counts claims. Only the latest claim may store results."""
    failures: Mapped[int] = mapped_column(default=0)
    worker: Mapped[str | None]
    leased_until: Mapped[datetime | None] = mapped_column(index=True)
    """None while the batch waits."""
    created_at: Mapped[datetime] = mapped_column(default=utc_now)
    pairings: Mapped[list[tuple[list[int], int]]] = mapped_column(JSON)


class Match(Base):
    """A result. Wins, ties and losses are the first entrant's; the rules are its job's."""

    __tablename__ = "match"
    __table_args__ = (Index(None, "first_id", "second_id"), NEVER_REUSE_IDS)

    id: Mapped[int] = mapped_column(primary_key=True)
    job_id: Mapped[int] = mapped_column(ForeignKey("job.id", ondelete="CASCADE"), index=True)
    first_id: Mapped[int] = mapped_column(ForeignKey("program.id", ondelete="CASCADE"))
    second_id: Mapped[int] = mapped_column(ForeignKey("program.id", ondelete="CASCADE"), index=True)
    position: Mapped[int]
    wins: Mapped[int]
    ties: Mapped[int]
    losses: Mapped[int]
    melee_entrants: Mapped[list[int] | None] = mapped_column(JSON(none_as_null=True))
    melee_tallies: Mapped[list[list[int]] | None] = mapped_column(JSON(none_as_null=True))

    @property
    def entrants(self) -> list[int]:
        """Program ids, in the order of pMARS's command line."""
        return self.melee_entrants or [self.first_id, self.second_id]

    @property
    def tallies(self) -> list[list[int]]:
        """As mars.Result.tallies."""
        return self.melee_tallies or [
            [self.wins, self.ties, self.losses],
            [self.losses, self.ties, self.wins],
        ]
