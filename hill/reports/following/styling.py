"""Work out the styles of published warriors, while no challenge is being fought. Start at find_styles()."""

from datetime import datetime

from sqlalchemy import exists, select, text, update
from sqlalchemy.orm import Session

import mars
from hill.rules.states import State
from hill.storage.database import Database
from hill.storage.models import Challenge, Hill, Job, Snapshot, Status, Warrior
from hill.storage.programs import load_programs

WARRIORS_PER_RUN = 50
UNKNOWN = ""

IS_DUE = text("is_open AND style IS NULL")  # as its index spells it
NEWEST_DUE = (
    select(Warrior)
    .where(IS_DUE, Warrior.state.not_in((State.TRIAL, State.WAITING)))
    .order_by(Warrior.id.desc())
    .limit(1)
)
# The arrivals of an import that was killed stay running, with nothing left to fight.
IS_BUSY = select(
    exists().where(Challenge.status == Status.RUNNING, Challenge.job_id == Job.id, Job.matches_left > 0)
)


def find_styles(database: Database, _now: datetime) -> int:
    """Run some warriors alone, one at a time, and stop as soon as a challenge starts."""
    for count in range(WARRIORS_PER_RUN):
        with database.read() as session:
            warrior = session.scalar(NEWEST_DUE)
            if warrior is None or session.scalar(IS_BUSY):
                return count
            code, rules = load_programs(session, [warrior.id])[warrior.id], _rules_of(session, warrior)
        style = mars.style_of(code.warrior(), rules) if rules else UNKNOWN
        with database.write(redoable=True) as session:
            # It may have been erased meanwhile.
            session.execute(update(Warrior).where(Warrior.id == warrior.id, IS_DUE).values(style=style))
    return WARRIORS_PER_RUN


def _rules_of(session: Session, warrior: Warrior) -> mars.Rules | None:
    """The rules that it was assembled for. Its hill may have had others since."""
    if warrior.state is State.RESIDENT:
        return session.get_one(Hill, warrior.hill_id).terms.rules
    if warrior.first_serial and (entry := session.get(Snapshot, (warrior.hill_id, warrior.first_serial))):
        return entry.terms.rules
    return session.scalar(select(Job.rules).join(Challenge).where(Challenge.warrior_id == warrior.id))
