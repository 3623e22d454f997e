"""Create, find and lock hills."""

import re
from typing import Any

from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import Session

from hill.errors import ConflictError, InvalidError, NotFoundError
from hill.rules.terms import CLASSICS, MAX_SIZE, Terms, check_range
from hill.storage.database import upsert
from hill.storage.models import Hill

KEY = re.compile(r"[a-z0-9][a-z0-9_-]{0,31}")  # safe in a URL, and after `;redcode-`
MAX_CHARACTERS = {"title": 80, "description": 2000}
KEYS_IN_ERROR = 30

# Statements that every challenge runs are built once: building one costs more than running it.
BY_KEY = select(Hill).where(Hill.key == bindparam("key"))
# SQLite drops FOR UPDATE, so we lock the hill by writing to it.
RAISE_VERSION = update(Hill).where(Hill.id == bindparam("hill_id")).values(version=Hill.version + 1)
LOCK = select(Hill).from_statement(RAISE_VERSION.returning(Hill)).execution_options(populate_existing=True)


def create_hill(session: Session, key: str, terms: Terms, **details: Any) -> Hill:
    """An empty hill. The details are other columns of Hill, such as `title`."""
    key = key.lower()
    if not KEY.fullmatch(key):
        raise InvalidError(
            "A hill's key is 1 to 32 letters, digits, '-' and '_', and starts with neither sign."
        )
    # A hill that retires its warriors is for beginners, who should not have to beat the evolver.
    details = {"title": key, "takes_evolved": terms.retire_age is None} | details
    check_details(details)
    created = upsert(session, Hill).values(key=key, terms=terms, **details).on_conflict_do_nothing()
    hill: Hill | None = session.scalar(created.returning(Hill))
    if hill is None:
        raise ConflictError(f"There is a hill {key!r} already.")
    return hill


def check_details(details: dict[str, Any]) -> None:
    for name, limit in MAX_CHARACTERS.items():
        if len(details.get(name, "")) > limit:
            raise InvalidError(f"A hill's {name} may have {limit} characters at most.")
    check_range("max_per_submitter", details.get("max_per_submitter"), 1, MAX_SIZE)


def list_hills(session: Session) -> list[Hill]:
    """The classic hills in their usual order, then the others by age."""
    usual_place = {key: place for place, key in enumerate(CLASSICS)}
    hills = session.scalars(select(Hill).order_by(Hill.id))
    return sorted(hills, key=lambda hill: usual_place.get(hill.key, len(usual_place)))


def find_hill(session: Session, key: str) -> Hill:
    hill = session.scalar(BY_KEY, {"key": key.lower()})
    if hill is None:
        keys = ", ".join(each.key for each in list_hills(session)[:KEYS_IN_ERROR])
        raise NotFoundError(f"There is no hill {key[:40]!r}." + (f" Choose from {keys}." if keys else ""))
    return hill


def lock_hill(session: Session, hill_id: int) -> Hill:
    """Lock a hill until the transaction ends, and reload it. Every change to a hill begins here."""
    hill: Hill = session.scalars(LOCK, {"hill_id": hill_id}).one()
    return hill
