"""Keep the answer to each write for a while, so that a repeat of the request can be given it again."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select, text, update
from sqlalchemy.orm import Session

from hill.storage.database import Database
from hill.storage.models import Answer
from hill.storage.models.base import UtcTime

KEPT_FOR = timedelta(days=1)  # outlasts a tab that is left open overnight

# Both databases take this text, which saves compiling an upsert for every write.
RESERVE = text("""
    INSERT INTO answer (id, contents_digest, written_at, is_refusal) VALUES (:id, :digest, :now, false)
    ON CONFLICT (id) DO UPDATE SET
        contents_digest = :digest, written_at = :now, is_refusal = false, encrypted = NULL
    WHERE answer.is_refusal
    RETURNING id
""").bindparams(bindparam("now", type_=UtcTime))
FIND = select(Answer.contents_digest, Answer.written_at, Answer.is_refusal, Answer.encrypted).where(
    Answer.id == bindparam("answer_id")
)
FILL = update(Answer).where(Answer.id == bindparam("answer_id"))


class StoredAnswer(NamedTuple):
    contents_digest: str
    written_at: datetime
    is_refusal: bool
    encrypted: bytes | None


def reserve_answer(session: Session, answer_id: str, contents_digest: str, now: datetime) -> bool:
    """Call this in the write's own transaction. False means that another request has made the write."""
    values = {"id": answer_id, "digest": contents_digest, "now": now}
    return session.connection().execute(RESERVE, values).one_or_none() is not None


def store_answer(database: Database, answer_id: str, encrypted: bytes, is_refusal: bool) -> None:
    with database.write(redoable=True) as session:
        values = {"answer_id": answer_id, "encrypted": encrypted, "is_refusal": is_refusal}
        session.connection().execute(FILL, values)


def find_answer(database: Database, answer_id: str) -> StoredAnswer | None:
    with database.read() as session:
        row = session.connection().execute(FIND, {"answer_id": answer_id}).one_or_none()
    return StoredAnswer(*row) if row else None


def prune_answers(database: Database, now: datetime) -> None:
    with database.write(redoable=True) as session:
        session.connection().execute(delete(Answer).where(Answer.written_at < now - KEPT_FOR))
