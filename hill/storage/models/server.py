"""The tables of server-wide values, quotas, workers and the answers to writes."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from hill.storage.models.base import Base


class ServerValue(Base):
    """Something that all of a server's processes must agree on, such as the key that signs cookies."""

    __tablename__ = "server_value"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class Usage(Base):
    """How much of one quota someone has spent in the current period."""

    __tablename__ = "usage"

    key: Mapped[str] = mapped_column(primary_key=True)
    spent: Mapped[int]
    resets_at: Mapped[datetime]


class Answer(Base):
    """A write that has been made, and what its sender was told. See hill.web.repeats."""

    __tablename__ = "answer"

    id: Mapped[str] = mapped_column(primary_key=True)
    contents_digest: Mapped[str]
    written_at: Mapped[datetime] = mapped_column(index=True)
    is_refusal: Mapped[bool]
    """Only a copy that was already waiting gets a refusal again. A later one is tried anew."""
    encrypted: Mapped[bytes | None]
    """None until the first request ends. Only the request's own key opens it."""


class WorkerReport(Base):
    """What a worker process last said about itself. It is only shown: the queue relies on leases."""

    __tablename__ = "worker_report"

    name: Mapped[str] = mapped_column(primary_key=True)
    version: Mapped[str]
    cores: Mapped[int]
    matches_fought: Mapped[int]
    started_at: Mapped[datetime]
    reported_at: Mapped[datetime]
    worked_at: Mapped[datetime | None]
    """When a fight last made progress."""
    has_stopped: Mapped[bool]
