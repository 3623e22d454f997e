"""The tables of hills, their residents and their standings."""

from datetime import datetime

from sqlalchemy import ForeignKey, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column

from hill.rules.terms import Terms
from hill.storage.models.base import NEVER_REUSE_IDS, Base, JsonOf, utc_now


class Hill(Base):
    __tablename__ = "hill"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(unique=True)
    title: Mapped[str]
    description: Mapped[str] = mapped_column(default="")
    terms: Mapped[Terms] = mapped_column(JsonOf(Terms))
    is_paused: Mapped[bool] = mapped_column(default=False)
    is_archived: Mapped[bool] = mapped_column(default=False, server_default=false())
    """Frozen, and left out of the lists of hills. It is paused too."""
    takes_evolved: Mapped[bool] = mapped_column(default=True)
    max_per_submitter: Mapped[int | None]
    version: Mapped[int] = mapped_column(default=0)
    """Raised by whoever locks the hill, so it also tells a cache that the hill may have changed."""
    last_number: Mapped[int] = mapped_column(default=0)
    last_serial: Mapped[int] = mapped_column(default=0)
    """The serial of the snapshot that holds the present standings, or 0."""
    population: Mapped[int] = mapped_column(default=0)
    created_at: Mapped[datetime] = mapped_column(default=utc_now)


class FormerKey(Base):
    """The key of a hill that was renamed or deleted. The server opens no classic hill under it."""

    __tablename__ = "former_key"

    key: Mapped[str] = mapped_column(primary_key=True)
    hill_id: Mapped[int | None] = mapped_column(ForeignKey("hill.id", ondelete="SET NULL"))
    """The hill that it still leads to."""


class Resident(Base):
    """A warrior that is on a hill now."""

    __tablename__ = "resident"

    warrior_id: Mapped[int] = mapped_column(ForeignKey("warrior.id", ondelete="CASCADE"), primary_key=True)
    hill_id: Mapped[int] = mapped_column(ForeignKey("hill.id", ondelete="CASCADE"), index=True)
    scorecard: Mapped[bytes]
    """A packed copy of its challenge's matches, so that ranking reads a row a warrior, not a row a pair."""


class Snapshot(Base):
    """The standings after a challenge that changed them, packed by hill.storage.snapshots."""

    __tablename__ = "snapshot"
    __table_args__ = (UniqueConstraint("hill_id", "number"),)

    hill_id: Mapped[int] = mapped_column(ForeignKey("hill.id", ondelete="CASCADE"), primary_key=True)
    serial: Mapped[int] = mapped_column(primary_key=True)
    """Counts a hill's snapshots. Only hill.koth.retention leaves gaps."""
    number: Mapped[int]
    """The number of the challenge that led to these standings."""
    created_at: Mapped[datetime]
    terms: Mapped[Terms] = mapped_column(JsonOf(Terms))
    warrior_ids: Mapped[bytes]
    figures: Mapped[bytes]


class RunningTotals(Base):
    """A large hill's totals, packed by hill.rules.totals. They can always be summed again from scorecards."""

    __tablename__ = "running_totals"

    hill_id: Mapped[int] = mapped_column(ForeignKey("hill.id", ondelete="CASCADE"), primary_key=True)
    packed: Mapped[bytes]
