"""Refuse an argument of the wrong type at once, with a TypeError that says what is wanted."""

import operator
import reprlib
from types import UnionType
from typing import Any


def require(value: object, kind: type | UnionType, name: str, wanted: str) -> None:
    if not isinstance(value, kind):
        raise _wrong_type(value, name, wanted)


def whole_number(value: Any, name: str, wanted: str = "a whole number") -> int:
    """The value as an int. It takes numpy's integers too, but no bool, float or str."""
    if type(value) is int:
        return value
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise _wrong_type(value, name, wanted)
    return operator.index(value)


def _wrong_type(value: object, name: str, wanted: str) -> TypeError:
    what, _, remedy = wanted.partition(". ")
    message = f"{name} must be {what}, not the {type(value).__name__} {reprlib.repr(value)}"
    return TypeError(f"{message}. {remedy}" if remedy else message)
