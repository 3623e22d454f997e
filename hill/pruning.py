"""Keep storage bounded. What changed a hill, and what a person sent to one, stays for good."""

from datetime import datetime, timedelta

from sqlalchemy import and_, delete, exists, or_, select

from hill.database import Database
from hill.models import Challenge, Job, Origin, Program, Snapshot, State, Usage, Warrior

CHALLENGES_PER_RUN = (
    200  # keeps the write short; at a run a minute, well above what quotas let one sender add
)


def prune(database: Database, now: datetime) -> None:
    """Forget old trials, old evolved warriors that never entered, and quotas whose period is over."""
    cutoff = now - timedelta(days=database.settings.keep_unranked_days)
    never_entered = and_(Warrior.origin == Origin.EVOLVED, Warrior.state == State.TURNED_AWAY)
    changed_the_hill = exists().where(
        Snapshot.hill_id == Challenge.hill_id, Snapshot.number == Challenge.number
    )
    with database.read() as session:
        candidates = session.execute(
            select(Challenge.warrior_id, Challenge.job_id)
            .join_from(Warrior, Challenge)
            .where(or_(Warrior.state == State.TRIAL, never_entered), Challenge.finished_at < cutoff)
            .where(~changed_the_hill)
            .limit(CHALLENGES_PER_RUN)
        ).all()
    with database.write() as session:
        # The warrior, its challenge and its matches go with the program.
        session.execute(delete(Program).where(Program.id.in_([row.warrior_id for row in candidates])))
        session.execute(delete(Job).where(Job.id.in_([row.job_id for row in candidates])))
        session.execute(delete(Usage).where(Usage.resets_at < now))
