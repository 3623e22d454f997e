"""Delete what never changed a hill. What a person sent to one stays for good. See also hill.forgetting."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import Select, and_, delete, exists, or_, select
from sqlalchemy.orm import Session, aliased

from hill.database import Database
from hill.models import Challenge, Hill, Job, Priority, Program, Snapshot, State, Status, Usage, Warrior

# Keeps the write short. At a run a minute, it is well above what quotas let one sender add.
CHALLENGES_PER_RUN = 200


def prune(database: Database, now: datetime) -> None:
    """Forget old trials, old evolved warriors that never entered, and quotas whose period is over."""
    cutoff = keep_since(database, now)
    never_entered = and_(Challenge.priority == Priority.EVOLVER, Warrior.first_serial.is_(None))
    changed_the_hill = exists().where(
        Snapshot.hill_id == Challenge.hill_id, Snapshot.number == Challenge.number
    )
    with database.read() as session:
        candidates = session.execute(
            select(Challenge.warrior_id, Challenge.job_id)
            .join_from(Warrior, Challenge)
            .where(or_(Warrior.state == State.TRIAL, never_entered), Challenge.finished_at < cutoff)
            .where(~changed_the_hill, Challenge.hill_id.in_(hills_to_prune(cutoff)))
            .limit(CHALLENGES_PER_RUN)
        ).all()
    with database.write() as session:
        delete_challenges(session, [row.warrior_id for row in candidates], [row.job_id for row in candidates])
        session.execute(delete(Usage).where(Usage.resets_at < now))


def keep_since(database: Database, now: datetime) -> datetime:
    return now - timedelta(days=database.settings.keep_unranked_days)


def hills_to_prune(cutoff: datetime) -> Select[int]:
    """After a long stop, a challenge may still have matches queued against warriors that are long gone."""
    old = aliased(Challenge)
    resuming = select(old.hill_id).where(old.status == Status.RUNNING, old.submitted_at < cutoff)
    return select(Hill.id).where(Hill.id.not_in(resuming))


def delete_challenges(session: Session, warrior_ids: Sequence[int], job_ids: Sequence[int]) -> None:
    # The warrior, its challenge and its matches go with the program.
    session.execute(delete(Program).where(Program.id.in_(warrior_ids)))
    session.execute(delete(Job).where(Job.id.in_(job_ids)))
