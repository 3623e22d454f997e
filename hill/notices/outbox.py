"""Queue notices in the transaction that ranks a challenge, and track their retries. See queue_notices()."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import bindparam, delete, exists, insert, select, update
from sqlalchemy.orm import Session

from hill.rules.states import State
from hill.storage.database import rows_changed
from hill.storage.models import Challenge, Notice, NoticeTarget, Snapshot, Status
from hill.storage.snapshots import unpack_ids

NOTICES_PER_MESSAGE = 4  # with the longest names, that still fits Discord's 2,000 characters
KEEP = timedelta(days=1)  # older news is no news
MAX_WAITING = 100  # for each target, so that one that comes back is not flooded
LEASE = timedelta(minutes=2)  # Matrix takes several requests, and each may take 8 s
FIRST_RETRY, SLOWEST_RETRY = timedelta(seconds=5), timedelta(minutes=30)

TARGETS = select(NoticeTarget.id, NoticeTarget.kings_only).where(
    NoticeTarget.hill_id.is_(None) | (NoticeTarget.hill_id == bindparam("hill"))
)
LAST_TWO_STANDINGS = (
    select(Snapshot.number, Snapshot.warrior_ids)
    .where(Snapshot.hill_id == bindparam("hill"))
    .order_by(Snapshot.serial.desc())
    .limit(2)
)


def queue_notices(session: Session, challenge: Challenge) -> None:
    """Queue the news of a step for each target: a new king, however it came about, and an entrant."""
    if challenge.status is not Status.DONE or challenge.number is None:
        return
    connection = session.connection()
    targets = connection.execute(TARGETS, {"hill": challenge.hill_id}).all()
    news = _new_ranks(session, challenge) if targets else {}
    rows = [
        {"target_id": target_id, "warrior_id": warrior_id, "rank": rank}
        for target_id, kings_only in targets
        for warrior_id, rank in news.items()
        if rank == 1 or not kings_only
    ]
    if rows:
        connection.execute(insert(Notice), rows)


def _new_ranks(session: Session, challenge: Challenge) -> dict[int, int]:
    """The warriors to tell of, with their ranks."""
    warrior = challenge.warrior
    if warrior and warrior.lineage_id:  # after new rules, the whole hill enters again
        return {}
    latest = session.connection().execute(LAST_TWO_STANDINGS, {"hill": challenge.hill_id}).all()
    if not latest or latest[0].number != challenge.number:
        return {}
    king, *former_king = (unpack_ids(each.warrior_ids)[:1].tolist() for each in latest)
    news = {}
    # The evolver improves on its own warriors all day.
    if (
        warrior
        and challenge.entered
        and challenge.rank
        and State.REPLACED not in challenge.departures.values()
    ):
        news[warrior.id] = challenge.rank
    if king and [king] != former_king:
        news[king[0]] = 1
    return news


def due_targets(session: Session, now: datetime) -> Sequence[int]:
    has_news = exists().where(Notice.target_id == NoticeTarget.id)
    return session.scalars(select(NoticeTarget.id).where(NoticeTarget.due_at <= now, has_news)).all()


def claim(session: Session, target_id: int, now: datetime) -> Sequence[Notice] | None:
    """Lease a target, and give its oldest notices. None if another sender has it."""
    lease = update(NoticeTarget).where(NoticeTarget.id == target_id, NoticeTarget.due_at <= now)
    if not rows_changed(session, lease.values(due_at=now + LEASE)):
        return None
    its_own = Notice.target_id == target_id
    fresh = select(Notice.id).where(its_own, Notice.created_at > now - KEEP).order_by(Notice.id.desc())
    session.execute(delete(Notice).where(its_own, Notice.id.not_in(fresh.limit(MAX_WAITING))))
    return session.scalars(select(Notice).where(its_own).order_by(Notice.id).limit(NOTICES_PER_MESSAGE)).all()


def release(session: Session, target_id: int, notice_ids: Sequence[int], now: datetime) -> None:
    """End a lease, and delete the notices that are dealt with."""
    session.execute(delete(Notice).where(Notice.id.in_(notice_ids)))
    session.execute(update(NoticeTarget).where(NoticeTarget.id == target_id).values(due_at=now))


def record_outcome(
    session: Session, target_id: int, notice_ids: Sequence[int], has_arrived: bool, now: datetime
) -> None:
    target = session.get(NoticeTarget, target_id)
    if target and has_arrived:
        target.failures, target.delivered_at = 0, now
        release(session, target_id, notice_ids, now)
    elif target:
        target.due_at = now + min(FIRST_RETRY * 2 ** min(target.failures, 20), SLOWEST_RETRY)
        target.failures += 1
