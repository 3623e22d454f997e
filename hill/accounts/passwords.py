"""Hash and check passwords, secrets and tokens. None is stored as it was given."""

import hashlib
import hmac
import secrets
import threading
import unicodedata
from collections.abc import Callable
from functools import cache

from hill.storage.models.base import storable

SCRYPT_COST = 2**15  # 32 MB a hash; stored beside it, so it can rise
SCRYPT_MAX_BYTES = 2**28

_hashing = threading.BoundedSemaphore(4)  # bounds the memory when a whole class signs in at once


def new_secret() -> str:
    return secrets.token_hex(16)


def hash_secret(secret: str) -> str:
    """Hash what new_secret() made. It cannot be guessed, so a quick hash without salt will do."""
    return f"sha256${hashlib.sha256(_to_bytes(secret)).hexdigest()}"


def hash_password(password: str, salt_from: str | None = None) -> str:
    """Hash a chosen password. A shared salt lets one slow hash check all of a sender's warriors."""
    salt = hashlib.sha256(_to_bytes(salt_from)).hexdigest()[:32] if salt_from else new_secret()
    return _scrypt(password, str(SCRYPT_COST), salt)


def checker(password: str) -> Callable[[str | None], bool]:
    """A test of stored hashes, of either kind, against this password."""
    slow_hash = cache(_scrypt)

    def matches(stored: str | None) -> bool:
        if not stored:
            return False
        method, *parameters, _ = stored.split("$")
        given = slow_hash(password, *parameters) if method == "scrypt" else hash_secret(password)
        return hmac.compare_digest(given, stored)

    return matches


def _scrypt(password: str, cost: str, salt: str) -> str:
    with _hashing:
        key = hashlib.scrypt(
            _to_bytes(password), salt=salt.encode(), n=int(cost), r=8, p=1, maxmem=SCRYPT_MAX_BYTES
        )
    return f"scrypt${cost}${salt}${key.hex()}"


def _to_bytes(text: str) -> bytes:
    return unicodedata.normalize("NFKC", storable(text)).encode()
