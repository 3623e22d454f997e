"""Rate limits and queue limits. They are counted in the database, so all processes share them."""

import math
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import bindparam, case, func, select, text
from sqlalchemy.orm import Session

from hill.errors import TryLaterError
from hill.settings import Settings
from hill.storage.models import Challenge, Kind, Priority, Usage
from hill.storage.models.base import StorableText, UtcTime
from hill.storage.models.challenges import UNFINISHED

FULL_QUEUE_RETRY_SECONDS = 30
OVERFLOW_FACTOR = 2  # how far light users may lengthen a full queue, in a flood from many addresses


class Quota(NamedTuple):
    what: str
    """A plural noun. It names the quota, in the database and in the refusal."""
    limit: int
    period: timedelta = timedelta(hours=1)


# Both databases take this text, which saves compiling an upsert for every submission.
SPEND = (
    text("""
        INSERT INTO usage (key, spent, resets_at) VALUES (:quota_key, 1, :period_end)
        ON CONFLICT (key) DO UPDATE SET
            spent = CASE WHEN usage.resets_at <= :now THEN 1 ELSE usage.spent + 1 END,
            resets_at = CASE WHEN usage.resets_at <= :now THEN excluded.resets_at ELSE usage.resets_at END
        RETURNING spent, resets_at
    """)
    .bindparams(
        bindparam("now", type_=UtcTime),
        bindparam("period_end", type_=UtcTime),
        bindparam("quota_key", type_=StorableText),
    )
    .columns(Usage.spent, Usage.resets_at)
)
USAGE = select(Usage.spent, Usage.resets_at).where(Usage.key == bindparam("quota_key"))
IS_ALIKE = Challenge.priority == bindparam("priority")
IS_OWN = (Challenge.submitter == bindparam("sender")) & ((Challenge.kind == Kind.TRIAL) == bindparam("trial"))
WAITING = select(
    func.count(case((IS_OWN, 1))),
    func.count(case((IS_ALIKE, 1))),
    func.count(case((IS_ALIKE, Challenge.submitter)).distinct()),
).where(Challenge.status.in_(UNFINISHED), Challenge.kind != Kind.ARRIVAL)  # an import fills no queue


def spend(session: Session, quota: Quota, who: str, now: datetime) -> None:
    """Count one use, or refuse it."""
    use = {"quota_key": _key(quota, who), "now": now, "period_end": now + quota.period}
    spent, resets_at = session.connection().execute(SPEND, use).one()
    if spent > quota.limit:
        raise _refusal(quota, resets_at - now)


def check_unspent(session: Session, quota: Quota, who: str, now: datetime) -> None:
    """Refuse if nothing is left, and count nothing."""
    usage = session.connection().execute(USAGE, {"quota_key": _key(quota, who)}).one_or_none()
    if usage and usage.spent >= quota.limit and usage.resets_at > now:
        raise _refusal(quota, usage.resets_at - now)


def submission_quota(settings: Settings, trial: bool) -> Quota:
    return Quota("trials" if trial else "submissions", settings.submissions_per_hour)


def admit(session: Session, settings: Settings, submitter: str, priority: int, now: datetime) -> None:
    """Count a submission or a kill against the hourly quota, or refuse it."""
    spend(session, submission_quota(settings, priority == Priority.TRIAL), submitter, now)


def check_room(session: Session, settings: Settings, sender: str, priority: int, trial: bool) -> None:
    """Refuse a warrior for which the queue has no room. Each priority has its own queue.

    A full queue refuses those who have at least the average number waiting, and still takes the others.
    """
    asking = {"sender": sender, "priority": priority, "trial": trial}
    own, in_all, senders = session.connection().execute(WAITING, asking).one()
    if own >= settings.waiting_per_submitter:
        raise TryLaterError(
            f"{own} of your warriors are waiting. Let some finish first.", FULL_QUEUE_RETRY_SECONDS
        )
    is_heavy_user = own * senders >= in_all
    if in_all >= settings.waiting_in_all * (1 if is_heavy_user else OVERFLOW_FACTOR):
        raise TryLaterError("The queue is full. Try again shortly.", FULL_QUEUE_RETRY_SECONDS)


def _key(quota: Quota, who: str) -> str:
    return f"{quota.what}:{who}"


def _refusal(quota: Quota, wait: timedelta) -> TryLaterError:
    seconds = math.ceil(wait.total_seconds())
    return TryLaterError(
        f"Too many {quota.what}: the limit is {quota.limit}. Try again in {seconds} s.", seconds
    )
