"""Bring many warriors to a hill as one step of its history. Start at store_arrival() and close_import().

Each warrior is stored as an arrival, with a job for its duels against the residents and the arrivals before
it. Together those are one round robin, yet no transaction handles more than one warrior's matches. When all
are fought, the import takes its place in the hill's order, and hill.koth.import_judge ranks it.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import delete, insert, select, update
from sqlalchemy.orm import Session

from hill.koth.hills import lock_hill, lock_open_hill
from hill.koth.judge import fail
from hill.koth.retention import delete_challenges
from hill.koth.schedule import RESIDENTS, UNRANKED_ARRIVALS, start_aside, start_ready_imports
from hill.koth.submit import Prepared, check_no_twin, check_rules_unchanged, import_submitter
from hill.koth.warriors import store_warrior
from hill.rules.assembling import stored_name
from hill.rules.states import State
from hill.storage.models import Arrival, Challenge, Kind, Match, Origin, Priority
from hill.storage.rows import insert_now, update_now

STORE = insert(Arrival)
GATHERED = UNRANKED_ARRIVALS.where(Arrival.import_id.is_(None))
"""The arrivals that no import has taken yet. A command that is killed leaves some, for the next to take."""


@dataclass(frozen=True)
class Past:
    """What a warrior brings from its old hill."""

    age: int = 1
    sent: datetime | None = None
    author: str | None = None
    owner: str | None = field(default=None, repr=False)
    """The mail address that may take it over."""


def arrival_order(prepared: Prepared, past: Past) -> tuple[int, float, str]:
    """Oldest first, and then by code, so that neither the names nor the order of files decide a tie."""
    return -past.age, past.sent.timestamp() if past.sent else float("inf"), prepared.warrior.digest


def store_arrival(session: Session, prepared: Prepared, past: Past) -> Challenge:
    """Store one warrior of an import, and queue its duels. Raises TwinError before it writes anything."""
    hill = lock_open_hill(session, prepared.hill.id)
    check_rules_unchanged(hill, prepared.hill.terms)
    check_no_twin(session, hill, prepared.warrior, [])
    submitter = import_submitter(Origin.PERSON, hill)
    warrior = store_warrior(
        session,
        hill,
        prepared.warrior,
        prepared.source,
        prepared.submission.publish or prepared.directives.show_source,
        origin=Origin.PERSON,
        state=State.WAITING,
        submitter=submitter,
        verbosity=prepared.directives.verbosity,
        submitted_at=past.sent,
    )
    if past.author:
        update_now(session, warrior, author=stored_name(past.author))
    connection, on_hill, matches = session.connection(), {"hill_id": hill.id}, []
    if hill.terms.kind.has_duels:
        opponents = [*connection.scalars(RESIDENTS, on_hill), *connection.scalars(GATHERED, on_hill)]
        matches = hill.terms.kind.matches(warrior.id, sorted(opponents))
    connection.execute(STORE, {"warrior_id": warrior.id, "age": past.age, "owner_address": past.owner})
    arrival = Challenge(
        hill=hill, kind=Kind.ARRIVAL, warrior=warrior, submitter=submitter, priority=Priority.PERSON
    )
    start_aside(session, hill.terms, arrival, matches)
    return arrival


def close_import(session: Session, hill_id: int) -> Challenge | None:
    """Make one import of the arrivals so far, if there are any. Any worker can finish it from here."""
    hill = lock_open_hill(session, hill_id)
    gathered = session.scalars(GATHERED, {"hill_id": hill.id}).all()
    if not gathered:
        return None
    submitter = import_submitter(Origin.PERSON, hill)
    step = Challenge(hill=hill, kind=Kind.IMPORT, submitter=submitter, priority=Priority.PERSON)
    insert_now(session, step)
    session.execute(update(Arrival).where(Arrival.warrior_id.in_(gathered)).values(import_id=step.id))
    start_ready_imports(session, hill)
    return step


def withdraw_newest(session: Session, hill_id: int, warrior_ids: Collection[int]) -> bool:
    """Take back the newest of these arrivals that no import has taken. Returns False if there is none."""
    lock_hill(session, hill_id)
    gathered = session.scalars(GATHERED, {"hill_id": hill_id}).all()
    newest = max(set(gathered).intersection(warrior_ids), default=None)
    if newest is None:
        return False
    arrival = session.scalars(select(Challenge).where(Challenge.warrior_id == newest)).one()
    fail(session, arrival, "Its import was interrupted.")
    session.execute(delete(Arrival).where(Arrival.warrior_id == newest))
    if arrival.job_id and newest == max(gathered):  # or another command's arrival has a duel with it
        session.execute(delete(Challenge).where(Challenge.id == arrival.id))
        session.execute(delete(Match).where(Match.job_id == arrival.job_id))
        delete_challenges(session, [newest], [arrival.job_id])
    return True
