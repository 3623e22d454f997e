"""Create, find and lock hills."""

import re
from typing import Any

from sqlalchemy import bindparam, delete, select, update
from sqlalchemy.orm import Session

from hill.errors import ConflictError, InvalidError, NotFoundError
from hill.rules.terms import CLASSICS, MAX_SIZE, Terms, check_range
from hill.storage.database import upsert
from hill.storage.models import FormerKey, Hill

KEY = re.compile(r"[a-z0-9][a-z0-9_-]{0,31}")  # safe in a URL, and after `;redcode-`
MAX_CHARACTERS = {"title": 80, "description": 2000}
KEYS_IN_ERROR = 30
BEING_DELETED = "deleted "  # starts the key of a hill whose rows are being deleted. No real key has a space
EXISTS = ~Hill.key.startswith(BEING_DELETED)

# Statements that every challenge runs are built once: building one costs more than running it.
BY_KEY = select(Hill).where(Hill.key == bindparam("key"), EXISTS)
BY_FORMER_KEY = select(Hill).join(FormerKey).where(FormerKey.key == bindparam("key"), EXISTS)
# SQLite drops FOR UPDATE, so we lock the hill by writing to it.
RAISE_VERSION = update(Hill).where(Hill.id == bindparam("hill_id")).values(version=Hill.version + 1)
LOCK = select(Hill).from_statement(RAISE_VERSION.returning(Hill)).execution_options(populate_existing=True)


def create_hill(session: Session, key: str, terms: Terms, **details: Any) -> Hill:
    """An empty hill. The details are other columns of Hill, such as `title`."""
    key = checked_key(key)
    # A hill that retires its warriors is for beginners, who should not have to beat the evolver.
    details = {"title": key, "takes_evolved": terms.retire_age is None} | details
    check_details(details)
    created = upsert(session, Hill).values(key=key, terms=terms, **details).on_conflict_do_nothing()
    hill: Hill | None = session.scalar(created.returning(Hill))
    if hill is None:
        raise ConflictError(f"There is a hill {key!r} already.")
    session.execute(delete(FormerKey).where(FormerKey.key == key))
    return hill


def checked_key(key: str) -> str:
    if not KEY.fullmatch(key.lower()):
        raise InvalidError(
            "A hill's key is 1 to 32 letters, digits, '-' and '_', and starts with neither sign."
        )
    return key.lower()


def check_details(details: dict[str, Any]) -> None:
    for name, limit in MAX_CHARACTERS.items():
        if len(details.get(name, "")) > limit:
            raise InvalidError(f"A hill's {name} may have {limit} characters at most.")
    check_range("max_per_submitter", details.get("max_per_submitter"), 1, MAX_SIZE)


def list_hills(session: Session, archived_too: bool = False) -> list[Hill]:
    """The classic hills in their usual order, then the others by age."""
    usual_place = {key: place for place, key in enumerate(CLASSICS)}
    listed = EXISTS if archived_too else ~Hill.is_archived
    hills = session.scalars(select(Hill).where(listed).order_by(Hill.id))
    return sorted(hills, key=lambda hill: usual_place.get(hill.key, len(usual_place)))


def find_hill(session: Session, key: str) -> Hill:
    """Find a hill by its key, or by one that it had before."""
    named = {"key": key.lower()}
    hill = session.scalar(BY_KEY, named) or session.scalar(BY_FORMER_KEY, named)
    if hill is None:
        keys = ", ".join(each.key for each in list_hills(session)[:KEYS_IN_ERROR])
        raise NotFoundError(f"There is no hill {key[:40]!r}." + (f" Choose from {keys}." if keys else ""))
    return hill


def lock_hill(session: Session, hill_id: int) -> Hill:
    """Lock a hill until the transaction ends, and reload it. Every change to a hill begins here."""
    hill: Hill | None = session.scalars(LOCK, {"hill_id": hill_id}).one_or_none()
    if hill is None:
        raise NotFoundError("The hill has just been deleted.")
    return hill


def lock_open_hill(session: Session, hill_id: int) -> Hill:
    """Lock a hill in order to add a step to its history."""
    hill = lock_hill(session, hill_id)
    refuse_if_archived(hill)
    return hill


def refuse_if_archived(hill: Hill) -> None:
    if hill.is_archived:
        raise ConflictError(f"The hill {hill.key} is archived, so it stays as it is until it is reopened.")
