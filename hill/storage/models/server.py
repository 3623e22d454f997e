"""The tables of server-wide values and of quotas."""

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
