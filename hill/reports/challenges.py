"""ChallengeReport a challenge's progress and result, and list a hill's history. Start at report_of()."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session, joinedload

from hill.errors import NotFoundError
from hill.koth.schedule import QUEUE_ORDER, in_line
from hill.reports.base import Documented
from hill.reports.matches import Opponent, opponents_in
from hill.reports.names import Named, names_of
from hill.rules.states import State
from hill.storage.models import Challenge, Hill, Kind, Match, Status


class Departure(Named):
    reason: State


class Summary(Documented):
    id: str
    hill: str
    kind: Kind
    status: Status
    number: int | None
    """Its place in the hill's recorded order."""
    submitted_at: datetime
    finished_at: datetime | None
    warrior: Named | None
    error: str | None
    rank: int | None
    score: float | None
    entered: bool
    """For a trial: whether it would have."""
    departures: list[Departure]


class ChallengeReport(Summary):
    ahead: int
    """While it is queued, the challenges that go before it on its hill."""
    matches_done: int
    matches_total: int
    opponents: list[Opponent]


def find_challenge(session: Session, public_id: str) -> Challenge:
    """Find a challenge by its public id. Whoever knows that id may see the report."""
    found = select(Challenge).where(Challenge.public_id == public_id)
    if challenge := session.scalar(found.options(joinedload(Challenge.hill), joinedload(Challenge.job))):
        return challenge
    raise NotFoundError("There is no such challenge.")


def report_of(
    session: Session, challenge: Challenge, *, offset: int = 0, limit: int | None = None
) -> ChallengeReport:
    """A challenge's report. `offset` and `limit` page through its opponents."""
    job, opponents = challenge.job, []
    if challenge.status is Status.DONE and challenge.warrior_id:
        matches = select(Match).where(Match.job_id == challenge.job_id).order_by(Match.second_id)
        is_melee = not challenge.hill.terms.kind.has_duels  # all its opponents are in one match
        page = matches if is_melee else matches.offset(offset).limit(limit)
        opponents = opponents_in(session, challenge.hill, challenge.warrior_id, page)
        opponents = opponents[offset:][:limit] if is_melee else opponents
    return ChallengeReport(
        **_summary_fields(session, challenge.hill, [challenge])[0],
        ahead=_count_ahead(session, challenge) if challenge.status is Status.QUEUED else 0,
        matches_done=job.matches_total - job.matches_left if job and not job.error else 0,
        matches_total=job.matches_total if job else 0,
        opponents=opponents,
    )


def recent_challenges(
    session: Session,
    hill: Hill,
    limit: int,
    before: int | None = None,
    offset: int = 0,
    changes_only: bool = False,
) -> list[Summary]:
    """The hill's history, newest first. `before` is a challenge's number, for the next page."""
    last = hill.last_number if before is None else max(min(before - 1, hill.last_number), 0)
    done = select(Challenge).where(Challenge.hill_id == hill.id, Challenge.number <= last)
    # Written so that the index on the number serves the order.
    newest = done.where(Challenge.finished_at.is_not(None), Challenge.error.is_(None))
    if changes_only:
        newest = newest.where(Challenge.entered | (Challenge.kind != Kind.CHALLENGE))
    challenges = session.scalars(newest.order_by(Challenge.number.desc()).offset(offset).limit(limit)).all()
    return [Summary(**fields) for fields in _summary_fields(session, hill, challenges)]


def _summary_fields(session: Session, hill: Hill, challenges: Sequence[Challenge]) -> list[dict[str, Any]]:
    mentioned = {each for challenge in challenges for each in (challenge.warrior_id, *challenge.departures)}
    names = names_of(session, [each for each in mentioned if each])
    copied = ("kind", "status", "number", "submitted_at", "finished_at", "error", "rank", "score", "entered")
    return [
        {name: getattr(challenge, name) for name in copied}
        | {
            "id": challenge.public_id,
            "hill": hill.key,
            "warrior": names[challenge.warrior_id] if challenge.warrior_id else None,
            "departures": [
                names[each] | {"reason": why} for each, why in challenge.departures.items() if each in names
            ],
        }
        for challenge in challenges
    ]


def _count_ahead(session: Session, challenge: Challenge) -> int:
    line = in_line(challenge.hill_id, Status.RUNNING) | in_line(challenge.hill_id, Status.QUEUED)
    place = func.row_number().over(order_by=(Challenge.status == Status.QUEUED, *QUEUE_ORDER))
    places = select(Challenge.id, place.label("place")).where(line).subquery()
    return int(session.execute(select(places.c.place).where(places.c.id == challenge.id)).scalar_one()) - 1
