"""The tables of the places that notices go to, and of the notices that wait to go."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from hill.storage.models.base import NEVER_REUSE_IDS, Base, utc_now


class NoticeTarget(Base):
    """A chat room or a webhook that an operator has set."""

    __tablename__ = "notice_target"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    url: Mapped[str]
    """It holds a secret. Never show or log it."""
    service: Mapped[str]
    label: Mapped[str]
    hill_id: Mapped[int | None] = mapped_column(ForeignKey("hill.id", ondelete="CASCADE"))
    """None for every hill."""
    kings_only: Mapped[bool]

    due_at: Mapped[datetime] = mapped_column(default=utc_now)
    """Nothing is sent to it before this: a sender holds it, or it has just failed."""
    failures: Mapped[int] = mapped_column(default=0)
    """Since the last message that arrived."""
    delivered_at: Mapped[datetime | None]


class Notice(Base):
    """News that waits for one target. It is worded when it is sent, so a name erased by then is left out."""

    __tablename__ = "notice"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    target_id: Mapped[int] = mapped_column(ForeignKey("notice_target.id", ondelete="CASCADE"), index=True)
    warrior_id: Mapped[int | None] = mapped_column(ForeignKey("warrior.id", ondelete="CASCADE"), index=True)
    """None in an operator's test."""
    rank: Mapped[int | None]
    created_at: Mapped[datetime] = mapped_column(default=utc_now)
