"""The table of warriors that were sent to hills."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from hill.rules.states import State
from hill.storage.models.accounts import Account
from hill.storage.models.base import Base, utc_now
from hill.storage.models.hills import Hill


class Origin(StrEnum):
    PERSON = "person"
    STARTER = "starter"
    EVOLVED = "evolved"


class Warrior(Base):
    """One program's life on one hill, under one set of rules. Its id is its program's."""

    __tablename__ = "warrior"
    __table_args__ = (
        Index(None, "state", "hill_id"),
        Index(None, "hill_id", "digest"),
        Index(None, "hill_id", "age"),
        Index(None, "hill_id", "reign"),
    )

    id: Mapped[int] = mapped_column(ForeignKey("program.id", ondelete="CASCADE"), primary_key=True)
    hill_id: Mapped[int] = mapped_column(ForeignKey("hill.id", ondelete="CASCADE"))
    name: Mapped[str]
    author: Mapped[str]
    origin: Mapped[Origin]
    state: Mapped[State]
    length: Mapped[int]
    is_open: Mapped[bool]
    """Published with nothing hidden, so anyone may see its code and its replays."""
    submitted_at: Mapped[datetime] = mapped_column(default=utc_now)

    age: Mapped[int] = mapped_column(default=0)
    reign: Mapped[int] = mapped_column(default=0)
    """The part of its age that it spent as king."""
    first_serial: Mapped[int | None]
    last_serial: Mapped[int | None]
    """The first and last snapshots that it stands in. The last is None while it is resident."""
    left_at: Mapped[datetime | None]
    successor_id: Mapped[int | None]
    """The warrior that its source became when the rules changed."""
    lineage_id: Mapped[int | None] = mapped_column(index=True)
    """The id that it was first sent under, in every row of a warrior that has been through such a change."""

    # Never to be shown to anyone else:
    digest: Mapped[str]
    submitter: Mapped[str]
    account_id: Mapped[int | None] = mapped_column(ForeignKey("account.id", ondelete="SET NULL"), index=True)
    password_hash: Mapped[str | None]
    mail_address: Mapped[str | None] = mapped_column(index=True)
    verbosity: Mapped[str]

    strategy: Mapped[str] = mapped_column(deferred=True, deferred_group="texts")
    url: Mapped[str] = mapped_column(deferred=True, deferred_group="texts")
    date: Mapped[str] = mapped_column(deferred=True, deferred_group="texts")
    published_source: Mapped[str | None] = mapped_column(deferred=True, deferred_group="texts")
    source: Mapped[str] = mapped_column(deferred=True, deferred_group="texts")
    """Private. Show it only through hill.accounts.ownership."""

    hill: Mapped[Hill] = relationship()
    account: Mapped[Account | None] = relationship()
