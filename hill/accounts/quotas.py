"""Rate limits and queue limits. They are counted in the database, so all processes share them."""

import math
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import bindparam, case, func, select, text
from sqlalchemy.orm import Session

from hill.errors import TryLaterError
from hill.settings import Settings
from hill.storage.models import Challenge, Priority, Usage
from hill.storage.models.base import StorableText, UtcTime
from hill.storage.models.challenges import UNFINISHED

FULL_QUEUE_RETRY_SECONDS = 30


class Quota(NamedTuple):
    what: str
    """A plural noun. It names the quota, in the database and in the refusal."""
    limit: int
    period: timedelta = timedelta(hours=1)


WRONG_PASSWORDS = Quota("wrong passwords", 100)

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
WAITING = select(func.count(), func.count(case((Challenge.submitter == bindparam("submitter"), 1)))).where(
    Challenge.status.in_(UNFINISHED), Challenge.priority == bindparam("priority")
)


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
    """Count a submission, or refuse it. Each priority has its own limit, so trials crowd out nothing."""
    spend(session, submission_quota(settings, priority == Priority.TRIAL), submitter, now)
    in_all, own = session.connection().execute(WAITING, {"submitter": submitter, "priority": priority}).one()
    if own >= settings.waiting_per_submitter:
        raise TryLaterError(
            f"{own} of your warriors are waiting. Let some finish first.", FULL_QUEUE_RETRY_SECONDS
        )
    if in_all >= settings.waiting_in_all:
        raise TryLaterError("The queue is full. Try again shortly.", FULL_QUEUE_RETRY_SECONDS)


def _key(quota: Quota, who: str) -> str:
    return f"{quota.what}:{who}"


def _refusal(quota: Quota, wait: timedelta) -> TryLaterError:
    seconds = math.ceil(wait.total_seconds())
    return TryLaterError(
        f"Too many {quota.what}: the limit is {quota.limit}. Try again in {seconds} s.", seconds
    )
