"""What the steps of a hill's history share: their results, the running totals, and residents leaving."""

from collections.abc import Mapping
from datetime import datetime

from sqlalchemy import bindparam, delete, select, update
from sqlalchemy.orm import Session

from hill.rules.kinds import MatchResult
from hill.rules.states import State
from hill.storage.database import upsert
from hill.storage.models import Hill, Match, Resident, RunningTotals, Warrior

RESULTS = select(*(getattr(Match, name) for name in MatchResult._fields)).where(
    Match.job_id == bindparam("job_id")
)
MARK_AS_GONE = update(Warrior).where(Warrior.id == bindparam("leaver"))
DELETE_RESIDENT = delete(Resident).where(Resident.warrior_id == bindparam("leaver"))


def remove_residents(session: Session, hill: Hill, departures: Mapping[int, State], now: datetime) -> None:
    """Take residents off a locked hill, before its next snapshot is recorded."""
    rows = [
        {"leaver": warrior_id, "state": state, "left_at": now, "last_serial": hill.last_serial}
        for warrior_id, state in departures.items()
    ]
    if rows:
        session.connection().execute(MARK_AS_GONE, rows)
        session.connection().execute(DELETE_RESIDENT, [{"leaver": warrior_id} for warrior_id in departures])


def results_of_job(session: Session, job_id: int) -> list[MatchResult]:
    return [MatchResult(*row) for row in session.connection().execute(RESULTS, {"job_id": job_id}).all()]


def load_totals(session: Session, hill: Hill) -> bytes:
    return session.scalar(select(RunningTotals.packed).where(RunningTotals.hill_id == hill.id)) or b""


def store_totals(session: Session, hill: Hill, packed: bytes) -> None:
    row = upsert(session, RunningTotals).values(hill_id=hill.id, packed=packed)
    session.execute(row.on_conflict_do_update(index_elements=["hill_id"], set_={"packed": packed}))
