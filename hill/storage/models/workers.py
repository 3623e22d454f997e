"""The table in which workers report their status."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from hill.storage.models.base import Base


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
