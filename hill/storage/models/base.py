"""The models' base class, and column types that behave alike on SQLite and PostgreSQL."""

import enum
import json
import re
from datetime import UTC, datetime
from functools import cache, lru_cache
from typing import Any, ClassVar

from pydantic import TypeAdapter
from sqlalchemy import JSON, BigInteger, DateTime, Dialect, Enum, Integer, MetaData, Text, TypeDecorator
from sqlalchemy.orm import DeclarativeBase

from hill.rules.terms import Terms
from mars import Rules

SHARED_SHAPES = (Rules, Terms)  # frozen all through, so one object can serve every reader
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}
UNSTORABLE = re.compile("[\0\ud800-\udfff]")

_adapter = cache(TypeAdapter)


def utc_now() -> datetime:
    return datetime.now(UTC)


def storable(text: str) -> str:
    """Replace what a database would refuse: NUL, and half of a surrogate pair."""
    return UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", text)


class StorableText(TypeDecorator[str]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and storable(value)


class UtcTime(TypeDecorator[datetime]):
    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class JsonOf(TypeDecorator[Any]):
    """A value of any type that pydantic can check, such as a frozen dataclass. Assign it whole."""

    impl = JSON
    cache_ok = True

    def __init__(self, shape: Any) -> None:
        super().__init__(none_as_null=True)
        self.shape = shape

    def process_bind_param(self, value: Any, dialect: Dialect) -> Any:
        return None if value is None else _adapter(self.shape).dump_python(value, mode="json")

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        if value is None:
            return None
        if self.shape in SHARED_SHAPES:
            return _frozen(self.shape, json.dumps(value))
        return _adapter(self.shape).validate_python(value)


@lru_cache(maxsize=256)
def _frozen(shape: Any, text: str) -> Any:
    """Parse rules or terms once. Every challenge reads them several times, and checking them is slow."""
    return _adapter(shape).validate_json(text)


class Base(DeclarativeBase):
    # Batch migrations on SQLite can alter only constraints that have names.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        int: BigInteger().with_variant(Integer(), "sqlite"),  # 64 bits on both; SQLite counts up only INTEGER
        str: StorableText,
        datetime: UtcTime,
        enum.StrEnum: Enum(enum.StrEnum, native_enum=False, length=20),
    }
