"""Rename, archive and delete a hill. The caller checks that an operator is asking."""

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from hill.errors import Agreement, ConflictError, require_agreement
from hill.koth.hills import BEING_DELETED, EXISTS, checked_key, find_hill, lock_hill
from hill.koth.judge import fail
from hill.koth.retention import delete_challenges
from hill.storage.database import Database, upsert
from hill.storage.models import Challenge, FormerKey, Hill, Job, Match, Snapshot, Warrior
from hill.storage.models.challenges import UNFINISHED
from hill.storage.pacing import paced_write

MATCHES_PER_WRITE = 5000  # some tens of milliseconds
STEPS_PER_WRITE = 100


def rename_hill(session: Session, hill_id: int, new_key: str) -> Hill:
    """Give a hill a new key. The old one still leads to it, until another hill takes that."""
    hill, new_key = lock_hill(session, hill_id), checked_key(new_key)
    if new_key == hill.key:
        return hill
    if session.scalar(select(Hill.id).where(Hill.key == new_key)):
        raise ConflictError(f"There is a hill {new_key!r} already.")
    session.execute(delete(FormerKey).where(FormerKey.key == new_key))
    if hill.title == hill.key:
        hill.title = new_key
    _change_key(session, hill, new_key)
    return hill


def set_archived(session: Session, hill_id: int, is_archived: bool) -> Hill:
    """Freeze a hill and take it off the lists, or reopen it. Challenges already accepted are still ranked."""
    hill = lock_hill(session, hill_id)
    if hill.is_archived != is_archived:
        hill.is_archived = hill.is_paused = is_archived
    return hill


def delete_hill(database: Database, key: str, agreed: Agreement = None) -> None:
    """Delete a hill with its warriors and its history. It is gone at once, and its rows go bit by bit."""
    with database.write() as session:
        hill = lock_hill(session, find_hill(session, key).id)
        require_agreement([_loss(session, hill)], agreed)
        unfinished = Challenge.hill_id == hill.id, Challenge.status.in_(UNFINISHED)
        for challenge in session.scalars(select(Challenge).where(*unfinished)).all():
            fail(session, challenge, "The hill was deleted.")
        hill.is_archived = hill.is_paused = True
        _change_key(session, hill, f"{BEING_DELETED}{hill.id}")
    with database.read() as session:  # any that an interrupted deletion left are finished too
        hill_ids = session.scalars(select(Hill.id).where(~EXISTS)).all()
    for hill_id in hill_ids:
        _delete_rows(database, hill_id)
    database.scrub()


def _change_key(session: Session, hill: Hill, new_key: str) -> None:
    session.execute(upsert(session, FormerKey).values(key=hill.key, hill_id=hill.id).on_conflict_do_nothing())
    hill.key = new_key


def _loss(session: Session, hill: Hill) -> str:
    warriors = session.scalar(select(func.count()).where(Warrior.hill_id == hill.id))
    return (
        f"The hill {hill.key} will be deleted for good, with its history and every warrior ever sent to it "
        f"({warriors:,}, of which {hill.population:,} are on it), private source included. "
        "To keep its pages, archive it instead."
    )


def _delete_rows(database: Database, hill_id: int) -> None:
    """Newest first, in short transactions, because a large hill has millions of matches."""
    with database.read() as session:
        steps = session.execute(
            select(Challenge.id, Challenge.warrior_id, Challenge.job_id, Challenge.number, Job.matches_total)
            .outerjoin_from(Challenge, Job)
            .where(Challenge.hill_id == hill_id)
            .order_by(Challenge.id)
        ).all()
    steps = list(steps)
    while steps:
        some = [steps.pop()]
        matches = some[0].matches_total or 0
        while steps and matches < MATCHES_PER_WRITE and len(some) < STEPS_PER_WRITE:
            some.append(steps.pop())
            matches += some[-1].matches_total or 0
        job_ids, numbers = [each.job_id for each in some], [each.number for each in some]
        with paced_write(database) as session:
            session.execute(delete(Snapshot).where(Snapshot.hill_id == hill_id, Snapshot.number.in_(numbers)))
            session.execute(delete(Match).where(Match.job_id.in_(job_ids)))
            session.execute(delete(Challenge).where(Challenge.id.in_([each.id for each in some])))
            delete_challenges(session, [each.warrior_id for each in some], job_ids)
    with database.write() as session:
        session.execute(delete(Hill).where(Hill.id == hill_id))
