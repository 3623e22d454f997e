"""The tables behind search and players' records. hill.reports.following fills them from the others."""

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from hill.storage.models.base import Base


class SearchWord(Base):
    """A word that finds a warrior. A plain table works, and is backed up, alike on both databases."""

    __tablename__ = "search_word"
    __table_args__ = (Index(None, "word", "weight", "warrior_id"),)

    warrior_id: Mapped[int] = mapped_column(ForeignKey("warrior.id", ondelete="CASCADE"), primary_key=True)
    word: Mapped[str] = mapped_column(primary_key=True)
    weight: Mapped[int]
    """Heavier matches are listed first."""


class RecordsMark(Base):
    """The last of a hill's snapshots that is counted in its warriors' best ranks and times as king."""

    __tablename__ = "records_mark"

    hill_id: Mapped[int] = mapped_column(ForeignKey("hill.id", ondelete="CASCADE"), primary_key=True)
    serial: Mapped[int]
