"""The table of warriors that were sent to hills."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, Index, false, text
from sqlalchemy.orm import Mapped, mapped_column, relationship, validates

from hill.rules.states import State
from hill.rules.words import folded
from hill.storage.models.accounts import Account
from hill.storage.models.base import Base, utc_now
from hill.storage.models.hills import Hill


class Origin(StrEnum):
    PERSON = "person"
    STARTER = "starter"
    EVOLVED = "evolved"


def _index_where(name: str, condition: str, *columns: str) -> Index:
    """An index of only some rows. SQLite uses it only for a query that repeats the condition."""
    where = text(condition)
    return Index(f"ix_warrior_{name}", *columns, sqlite_where=where, postgresql_where=where)


class Warrior(Base):
    """One program's life on one hill, under one set of rules. Its id is its program's."""

    __tablename__ = "warrior"
    __table_args__ = (
        Index(None, "state", "hill_id"),
        Index(None, "hill_id", "digest"),
        Index(None, "hill_id", "age"),
        Index(None, "hill_id", "reign"),
        # A player's page reads a few rows of each of these, however many warriors the player has sent.
        _index_where("of_account_by_state", "account_id IS NOT NULL", "account_id", "state", "id"),
        _index_where(
            "of_account_by_rank", "best_rank IS NOT NULL", "account_id", "hill_id", "best_rank", "id"
        ),
        _index_where("of_author", "account_id IS NULL", "author_key", "id"),
        _index_where("of_author_by_state", "account_id IS NULL", "author_key", "state", "id"),
        _index_where(
            "of_author_by_rank",
            "account_id IS NULL AND best_rank IS NOT NULL",
            "author_key",
            "hill_id",
            "best_rank",
            "id",
        ),
        _index_where("not_searchable", "NOT is_searchable", "hill_id", "id"),
        _index_where("without_style", "is_open AND style IS NULL", "id"),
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

    # Worked out afterwards, by the chores of hill.reports.following:
    author_key: Mapped[str | None]
    """Its author, folded. None until the chore has seen a warrior that an earlier version stored."""
    is_searchable: Mapped[bool] = mapped_column(default=False, server_default=false())
    """Whether its search words are those of its present texts."""
    best_rank: Mapped[int | None]
    king_seconds: Mapped[float] = mapped_column(default=0, server_default="0")
    """Up to its hill's last counted snapshot."""
    style: Mapped[str | None]
    """One of mars.STYLES, only ever of an open warrior. Empty if its rules are no longer known."""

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

    @validates("name", "author", "strategy")
    def _forget_search_words(self, column: str, value: str) -> str:
        """Whatever changes a text, such as erasing it, takes the old one out of search in the same write."""
        self.is_searchable = False
        if column == "author":
            self.author_key = folded(value)
        return value

    @validates("is_open")
    def _forget_style(self, _column: str, is_open: bool) -> bool:
        self.style = None
        return is_open
