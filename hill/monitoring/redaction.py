"""Keep secrets, addresses and users' data out of logs. Start at redact() and describe()."""

import re

from kombu.exceptions import KombuError
from redis import RedisError
from sqlalchemy.exc import OperationalError

from hill.errors import StorageError

HIDDEN = "***"
URL = re.compile(r"(?<![\w+])(?P<scheme>[\w+]{1,30}://)(?:\S*@)?(?P<host>[^\s/?#]*)(?P<rest>\S*)")
MAIL_ADDRESS = re.compile(r"(?<![\w.+=%'-])[\w.+=%'-]+@[\w.-]+")

# These errors describe the machine or our code. Others, such as ValueError, may quote users' data.
SAFE_TO_QUOTE = (
    ArithmeticError,
    AttributeError,
    ImportError,
    KombuError,
    MemoryError,
    NameError,
    OSError,
    RedisError,
    RuntimeError,
    StorageError,
    TypeError,
)


def redact(text: str) -> str:
    """Cut each URL down to its host, and drop mail addresses."""
    text = URL.sub(lambda url: url["scheme"] + url["host"] + (f"/{HIDDEN}" if url["rest"][1:] else ""), text)
    return MAIL_ADDRESS.sub(HIDDEN, text)


def describe(error: BaseException) -> str:
    """The error's type, with its message if that cannot hold a user's data."""
    name = type(error).__name__
    if isinstance(error, OperationalError):
        # PostgreSQL quotes rows in the lines that follow.
        return f"{name}: {str(error.orig).partition(chr(10))[0]}"
    return f"{name}: {error}" if isinstance(error, SAFE_TO_QUOTE) else name
