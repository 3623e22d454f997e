"""Add, list, test and delete targets. The caller checks that an operator is asking."""

from datetime import datetime

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from hill.errors import Agreement, ConflictError, InvalidError, NotFoundError, require_agreement
from hill.koth.hills import find_hill
from hill.notices.services import service_of
from hill.reports.base import Documented
from hill.rules.assembling import stored_name
from hill.storage.database import Database, checked_id
from hill.storage.models import Hill, Notice, NoticeTarget

MAX_TARGETS = 50  # each may hold a thread while it is sent to
MAX_LABEL_CHARACTERS = 80


class Target(Documented):
    """All that is ever shown of a target. Any part of its URL may be the secret, even the host."""

    id: int
    service: str
    label: str
    hill: str | None
    """Null for every hill."""
    kings_only: bool
    waiting: int
    failures: int
    """Since the last message that arrived."""
    delivered_at: datetime | None


def add_target(
    database: Database, url: str, label: str = "", hill_key: str | None = None, kings_only: bool = False
) -> Target:
    url = url.strip()
    service = service_of(url)
    if len(label) > MAX_LABEL_CHARACTERS:
        raise InvalidError(f"A label may have {MAX_LABEL_CHARACTERS} characters at most.")
    if "://" in label:
        raise InvalidError("A label is shown, so it must not hold the address.")
    with database.write() as session:
        hill_id = find_hill(session, hill_key).id if hill_key else None
        others = session.execute(select(NoticeTarget.url, NoticeTarget.hill_id)).all()
        if len(others) >= MAX_TARGETS:
            raise ConflictError(f"A server has {MAX_TARGETS} targets at most. Delete one first.")
        if any(url == its_url and (hill_id is None or its in (None, hill_id)) for its_url, its in others):
            raise ConflictError("That address is a target already, and would be told everything twice.")
        target = NoticeTarget(
            url=url, service=service, label=stored_name(label), hill_id=hill_id, kings_only=kings_only
        )
        session.add(target)
        session.flush()
        return next(each for each in list_targets(session) if each.id == target.id)


def list_targets(session: Session) -> list[Target]:
    waiting = select(func.count()).where(Notice.target_id == NoticeTarget.id).scalar_subquery()
    shown = (getattr(NoticeTarget, name) for name in Target.model_fields if name not in ("hill", "waiting"))
    columns = select(*shown, Hill.key.label("hill"), waiting.label("waiting"))
    rows = session.execute(columns.outerjoin_from(NoticeTarget, Hill).order_by(NoticeTarget.id))
    return [Target.model_validate(row) for row in rows]


def queue_test(session: Session, target_id: int, now: datetime) -> None:
    """Queue one test message, and end the pause that a failure began."""
    target = _find_target(session, target_id)
    if not session.scalar(select(Notice.id).where(Notice.target_id == target.id, Notice.rank.is_(None))):
        session.add(Notice(target_id=target.id))
    if target.failures:
        target.due_at = now


def delete_target(session: Session, target_id: int, agreed: Agreement) -> None:
    target = _find_target(session, target_id)
    name = f"“{target.label}”" if target.label else f"number {target.id}"
    loss = f"The {target.service} target {name} will be deleted, with its address and its unsent notices."
    require_agreement([loss], agreed)
    session.execute(delete(NoticeTarget).where(NoticeTarget.id == target.id))


def _find_target(session: Session, target_id: int) -> NoticeTarget:
    if target := session.get(NoticeTarget, checked_id(target_id, "target")):
        return target
    raise NotFoundError("There is no such target.")
