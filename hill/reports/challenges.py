"""Report a challenge's progress and result, and list a hill's history. Start at report_of()."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session, aliased, joinedload

from hill.errors import NotFoundError
from hill.koth.schedule import QUEUE_ORDER, in_line
from hill.reports.base import Documented
from hill.reports.matches import MatchDetail, Opponent, match_detail, opponents_in
from hill.reports.names import NAMED, Named, names_of
from hill.reports.past_terms import terms_when_ranked
from hill.rules.states import State
from hill.storage.models import Arrival, Challenge, Hill, Kind, Match, Status, Warrior

COPIED = (
    "kind",
    "status",
    "number",
    "submitted_at",
    "finished_at",
    "error",
    "rank",
    "score",
    "entered",
    "note",
)
Fellow = aliased(Arrival)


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
    note: str | None
    """Says so if the result is sampled or leaves warriors out, or if its sender's share decided it."""
    departures: list[Departure]
    """Who left the hill or its queue. For a trial: who would have."""
    already_gone: list[Departure]
    """Warriors that a kill or a removal named, but that had left before its turn."""
    imported: int
    """For an import: how many of its warriors entered."""


class ChallengeReport(Summary):
    ahead: int
    """While it is queued, the challenges that go before it on its hill."""
    matches_done: int
    matches_total: int
    opponents: list[Opponent]
    dropped: list[Named]
    """After new rules, the residents that did not carry over to them."""
    melee: MatchDetail | None
    """On a melee hill, the one match, with each warrior's own figures."""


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
    job, opponents, melee = challenge.job, [], None
    is_arrival = challenge.kind is Kind.ARRIVAL
    if challenge.status is Status.DONE and job and (job.matches_total or is_arrival):
        terms, matches = terms_when_ranked(session, challenge), _matches_of(challenge)
        if terms.kind.has_duels and challenge.warrior_id:
            opponents = opponents_in(
                session, terms, challenge.warrior_id, matches.offset(offset).limit(limit)
            )
        elif not (terms.kind.has_duels or is_arrival) and (match := session.scalar(matches)):
            melee = match_detail(session, match.id)
            if challenge.warrior_id:
                opponents = opponents_in(session, terms, challenge.warrior_id, matches)[offset:][:limit]
    is_in_queue = challenge.status is Status.QUEUED and challenge.kind is not Kind.IMPORT
    return ChallengeReport(
        **_summary_fields(session, challenge.hill, [challenge])[0],
        ahead=_count_ahead(session, challenge) if is_in_queue else 0,
        matches_done=job.matches_total - job.matches_left if job and not job.error else 0,
        matches_total=job.matches_total if job else 0,
        opponents=opponents,
        melee=melee,
        dropped=_dropped(session, challenge),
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
    elsewhere = {each for challenge in challenges for each in _victims_not_on_the_hill(challenge)}
    fates: dict[int, State] = {}
    if elsewhere:
        fates.update(
            session.execute(select(Warrior.id, Warrior.state).where(Warrior.id.in_(elsewhere))).all()
        )
    mentioned = {each for challenge in challenges for each in (challenge.warrior_id, *challenge.departures)}
    names = names_of(session, [each for each in mentioned | elsewhere if each])

    imported = _count_imported(session, [each.id for each in challenges if each.kind is Kind.IMPORT])

    def named(reasons: Mapping[int, State]) -> list[dict[str, Any]]:
        return [names[each] | {"reason": why} for each, why in reasons.items() if each in names]

    def fields(challenge: Challenge) -> dict[str, Any]:
        own_doing = State.KILLED if challenge.kind is Kind.KILL else State.REMOVED
        others = {each: fates[each] for each in _victims_not_on_the_hill(challenge) if each in fates}
        withdrawn = {each: why for each, why in others.items() if why is own_doing}
        return {name: getattr(challenge, name) for name in COPIED} | {
            "id": challenge.public_id,
            "hill": hill.key,
            "imported": imported.get(challenge.id, 0),
            "warrior": names[challenge.warrior_id] if challenge.warrior_id else None,
            "departures": named(withdrawn | challenge.departures),
            "already_gone": named({each: why for each, why in others.items() if each not in withdrawn}),
        }

    return [fields(challenge) for challenge in challenges]


def _count_imported(session: Session, import_ids: Sequence[int]) -> dict[int | None, int]:
    if not import_ids:
        return {}
    counts = select(Arrival.import_id, func.count()).join(
        Challenge, Challenge.warrior_id == Arrival.warrior_id
    )
    entered = counts.where(Arrival.import_id.in_(import_ids), Challenge.entered)
    return dict(session.execute(entered.group_by(Arrival.import_id)).all())


def _matches_of(challenge: Challenge) -> Select[Match]:
    """A challenge's matches. An arrival's duels are spread over the jobs of its import."""
    if challenge.kind is not Kind.ARRIVAL:
        return select(Match).where(Match.job_id == challenge.job_id).order_by(Match.second_id)
    own = Arrival.warrior_id == challenge.warrior_id
    its_import = select(Arrival.import_id).where(own).scalar_subquery()
    fellows = select(Fellow.warrior_id).where(Fellow.import_id == its_import)
    as_second = (Match.second_id == challenge.warrior_id) & Match.first_id.in_(fellows)
    duels = select(Match).where((Match.first_id == challenge.warrior_id) | as_second)
    return duels.order_by(Match.first_id, Match.second_id)


def _victims_not_on_the_hill(challenge: Challenge) -> list[int]:
    """Those that a finished kill or removal took out of the queue, or that had left already."""
    if challenge.kind in (Kind.KILL, Kind.REMOVAL) and challenge.status is Status.DONE:
        return [each for each in challenge.kills if each not in challenge.departures]
    return []


def _dropped(session: Session, challenge: Challenge) -> list[Named]:
    if State.RULES_CHANGED not in challenge.departures.values():
        return []
    gone = NAMED.where(Warrior.id.in_(challenge.departures), Warrior.successor_id.is_(None))
    return [Named.model_validate(row) for row in session.execute(gone.order_by(Warrior.id))]


def _count_ahead(session: Session, challenge: Challenge) -> int:
    line = in_line(challenge.hill_id, Status.RUNNING) | in_line(challenge.hill_id, Status.QUEUED)
    place = func.row_number().over(order_by=(Challenge.status == Status.QUEUED, *QUEUE_ORDER))
    places = select(Challenge.id, place.label("place")).where(line).subquery()
    return int(session.execute(select(places.c.place).where(places.c.id == challenge.id)).scalar_one()) - 1
