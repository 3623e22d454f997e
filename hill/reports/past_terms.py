"""Find the terms that an old challenge was ranked under, so that its report never changes."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from hill.rules.terms import Terms
from hill.storage.models import Challenge, Kind, Snapshot


def terms_when_ranked(session: Session, challenge: Challenge) -> Terms:
    """Standings record their terms. A challenge that left none lies between two that do."""
    hill, ranked_at = challenge.hill, challenge.finished_at
    if ranked_at is None:
        return hill.terms
    stored = select(Snapshot.number, Snapshot.terms).where(Snapshot.hill_id == hill.id).limit(1)
    so_far = Snapshot.number <= challenge.number if challenge.number else Snapshot.created_at <= ranked_at
    before = session.execute(stored.where(so_far).order_by(Snapshot.number.desc())).first()
    if before and before.number == challenge.number:
        return before[1]
    later = stored.where(Snapshot.number > (before.number if before else 0)).order_by(Snapshot.number)
    after = session.execute(later).first()
    later_terms = after[1] if after else hill.terms
    if before is None or before.terms == later_terms:
        return later_terms
    # New terms count from the moment that they are saved, which may be before their own step is ranked.
    changes = Challenge.hill_id == hill.id, Challenge.kind == Kind.NEW_TERMS, Challenge.number > before.number
    changed_at = session.scalar(
        select(Challenge.submitted_at).where(*changes).order_by(Challenge.number).limit(1)
    )
    return later_terms if changed_at and changed_at <= ranked_at else before[1]
