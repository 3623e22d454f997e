"""The tables of accounts, their API tokens, one-time links, and browsers that have signed out."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from hill.storage.models.base import NEVER_REUSE_IDS, Base, JsonOf, utc_now


class Account(Base):
    __tablename__ = "account"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    folded_name: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str]
    login_id: Mapped[str] = mapped_column(unique=True)
    """What a session cookie holds. Replacing it signs every browser out."""
    is_operator: Mapped[bool] = mapped_column(default=False)
    is_suspended: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[datetime] = mapped_column(default=utc_now)


class ApiToken(Base):
    __tablename__ = "api_token"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    account_id: Mapped[int] = mapped_column(ForeignKey("account.id", ondelete="CASCADE"), index=True)
    label: Mapped[str]
    token_hash: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[datetime] = mapped_column(default=utc_now)


class ResetLink(Base):
    """A link that replaces an account's password once."""

    __tablename__ = "reset_link"

    account_id: Mapped[int] = mapped_column(ForeignKey("account.id", ondelete="CASCADE"), primary_key=True)
    token_hash: Mapped[str] = mapped_column(unique=True)
    expires_at: Mapped[datetime]


class TakeoverLink(Base):
    """A link with which an author takes over imported warriors, once."""

    __tablename__ = "takeover_link"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    warrior_ids: Mapped[list[int]] = mapped_column(JsonOf(list[int]))
    expires_at: Mapped[datetime] = mapped_column(index=True)


class SignOut(Base):
    """A browser that has signed out. Any cookie that it held until then is refused."""

    __tablename__ = "sign_out"

    browser_hash: Mapped[str] = mapped_column(primary_key=True)
    signed_out_at: Mapped[datetime] = mapped_column(index=True)
