"""The tables of received mail, subscribers and the outbox."""

from datetime import datetime
from secrets import token_hex

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from hill.storage.models.base import NEVER_REUSE_IDS, Base, utc_now
from hill.storage.models.challenges import Challenge


class ReceivedMail(Base):
    """All that is kept of a message: enough to know it if it is delivered again."""

    __tablename__ = "received_mail"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    fingerprint: Mapped[str] = mapped_column(unique=True)
    received_at: Mapped[datetime] = mapped_column(index=True)


class Subscriber(Base):
    """An address that has been offered follow-up mail."""

    __tablename__ = "subscriber"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    address: Mapped[str] = mapped_column(unique=True)
    is_confirmed: Mapped[bool] = mapped_column(default=False, index=True)
    offered_at: Mapped[datetime]


class OutgoingMail(Base):
    """A message in the outbox. Sending it deletes it."""

    __tablename__ = "outgoing_mail"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    public_id: Mapped[str] = mapped_column(default=lambda: token_hex(16))
    """Makes its Message-ID, so that a copy sent again after a crash is recognised as a copy."""
    recipient: Mapped[str]
    subject: Mapped[str]
    thread: Mapped[str] = mapped_column(default="")
    """Its References header. The last id is the message that it answers."""
    text: Mapped[str]
    challenge_id: Mapped[int | None] = mapped_column(
        ForeignKey("challenge.id", ondelete="CASCADE"), index=True
    )
    """The message waits for this challenge to end, and its report then follows the text."""
    is_follow_up: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[datetime] = mapped_column(default=utc_now)

    due_at: Mapped[datetime | None] = mapped_column(index=True)
    """None once it has failed for good."""
    attempts: Mapped[int] = mapped_column(default=0)
    error: Mapped[str | None]

    challenge: Mapped[Challenge | None] = relationship()
