"""Recognise a request by its key, and encrypt its answer for its sender. Start at keyed_request()."""

import hashlib
import json
import secrets
from dataclasses import dataclass, field

from flask import current_app, request
from nacl.exceptions import CryptoError
from nacl.secret import SecretBox

from hill.errors import InvalidError
from hill.web.context import PASSWORD_HEADER
from hill.web.security import API_PREFIX

KEY_HEADER = "Idempotency-Key"
KEY_FIELD = "idempotency_key"
MAX_KEY_CHARACTERS = 255
UNGUESSABLE_CHARACTERS = 20


@dataclass(frozen=True)
class KeyedRequest:
    """Every part derives from the request's key, which the server never stores."""

    answer_id: str
    contents_digest: str
    secret: bytes = field(repr=False)

    def encrypt(self, plain: bytes) -> bytes:
        return bytes(SecretBox(self.secret).encrypt(plain))

    def decrypt(self, stored: bytes) -> bytes | None:
        """None if it was encrypted with another secret."""
        try:
            return SecretBox(self.secret).decrypt(stored)
        except CryptoError:
            return None


def new_key() -> str:
    return secrets.token_hex(16)


def keyed_request() -> KeyedRequest | None:
    """The present request, if it has a key. This reads its body."""
    if (key := request.headers.get(KEY_HEADER)) is not None:
        if not 0 < len(key) <= MAX_KEY_CHARACTERS:
            raise InvalidError(f"{KEY_HEADER} takes 1 to {MAX_KEY_CHARACTERS} characters. Send a new UUID.")
        contents = _contents()
        scope = _sender()
    elif not request.path.startswith(API_PREFIX) and (key := request.form.get(KEY_FIELD)):
        # After Back, a form has its old key. With other contents it is a new write.
        scope = contents = _contents()
    else:
        return None
    # Whoever has the database could try every short key, but lacks this value, which is only in memory.
    pepper = current_app.extensions["short_key_pepper"] if len(key) < UNGUESSABLE_CHARACTERS else ""
    return KeyedRequest(
        answer_id=_digest("id", key, scope),
        contents_digest=_digest("contents", key, scope, contents),
        secret=bytes.fromhex(_digest("secret", key, scope, contents, pepper)),
    )


def _sender() -> str:
    token_or_address = request.headers.get("Authorization") or request.remote_addr
    return _digest(token_or_address, request.headers.get(PASSWORD_HEADER))


def _contents() -> str:
    body = request.get_data()  # first, because parsing a form would leave the view no raw body
    files = []
    for name, file in request.files.items(multi=True):
        files.append((name, file.filename, hashlib.sha256(file.read()).hexdigest()))
        file.seek(0)
    fields = list(request.form.items(multi=True))
    if request.mimetype == "multipart/form-data" and (files or fields):
        body = b""  # its boundary is drawn anew for each try
    return _digest(request.method, request.full_path, fields, files, hashlib.sha256(body).hexdigest())


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
