"""Read warriors as hill.rules.verdict needs them. Start at residents_of()."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row, bindparam, select
from sqlalchemy.orm import Session

from hill.accounts.evolver import IS_FROM_OWN_EVOLVER
from hill.accounts.senders import sender_in
from hill.rules.verdict import Contender
from hill.storage.models import Challenge, Kind, Origin, Resident, Warrior
from hill.storage.models.challenges import OPERATOR

CONTENDER_COLUMNS = (
    Warrior.id.label("contender_id"),
    Warrior.origin,
    IS_FROM_OWN_EVOLVER.label("is_from_own_evolver"),
    Warrior.submitter,
    (Challenge.submitter == OPERATOR).label("is_reentry"),
)
"""What contender_from() reads, of a warrior and its challenge."""

_RESIDENTS = (
    select(*CONTENDER_COLUMNS, Warrior.age, Warrior.is_open, Warrior.account_id, Warrior.password_hash)
    .join_from(Resident, Warrior)
    .join(Challenge, Challenge.warrior_id == Warrior.id)
    .where(Resident.hill_id == bindparam("hill_id"))
    .order_by(Warrior.first_serial, Warrior.id)
)
_WITH_SCORECARDS = _RESIDENTS.add_columns(Resident.scorecard)

Residents = dict[Contender, Row[Any]]
"""Oldest first. Each row has `is_open`, `account_id`, `password_hash` and, if asked for, `scorecard`."""


def residents_of(session: Session, hill_id: int, with_scorecards: bool = False) -> Residents:
    rows = session.connection().execute(
        _WITH_SCORECARDS if with_scorecards else _RESIDENTS, {"hill_id": hill_id}
    )
    return {contender_from(row, row.age): row for row in rows.all()}


def contender_from(row: Sequence[Any], age: int) -> Contender:
    """`row` begins with CONTENDER_COLUMNS."""
    warrior_id, origin, is_from_own_evolver, submitter, is_reentry = row[: len(CONTENDER_COLUMNS)]
    is_evolved = origin is Origin.EVOLVED
    return Contender(warrior_id, age, is_evolved, is_from_own_evolver, sender_in(submitter), is_reentry)


def last_sender_of(session: Session, hill_id: int) -> str | None:
    """Who sent the last challenger that entered. Evolved ones are left out, as retention deletes them."""
    return sender_in(
        session.scalar(
            select(Warrior.submitter)
            .join_from(Challenge, Warrior)
            .where(Challenge.hill_id == hill_id, Challenge.kind == Kind.CHALLENGE, Challenge.entered)
            .where(Warrior.origin != Origin.EVOLVED)
            .order_by(Challenge.number.desc())
            .limit(1)
        )
    )
