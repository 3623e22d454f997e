"""Alembic runs this file, with the connection that hill.storage.migrations hands it."""

from typing import Any, Literal

from alembic import context
from sqlalchemy import BigInteger, TypeDecorator

from hill.storage.models import Base


def render_plain_type(kind: str, item: Any, _context: object) -> str | Literal[False]:
    """A revision names only SQLAlchemy's own types, so that it outlives changes to ours."""
    if kind == "type" and isinstance(item, TypeDecorator):
        return f"sa.{item.impl!r}"
    if kind == "type" and isinstance(item, BigInteger):
        return 'sa.BigInteger().with_variant(sa.Integer(), "sqlite")'
    return False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Base.metadata,
    render_as_batch=True,
    render_item=render_plain_type,
)
with context.begin_transaction():
    context.run_migrations()
