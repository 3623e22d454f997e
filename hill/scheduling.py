"""Queue a hill's challenges, and start them in a fair order. Start at enqueue().

Every function here needs the hill locked.
"""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, SQLColumnExpression, and_, case, func, select
from sqlalchemy.orm import Session, joinedload

from hill.jobs.queue import Pairing, add_matches, create_job, draw_position, fair_turn, promote
from hill.models import Challenge, Hill, Kind, Priority, Resident, Status
from hill.terms import Terms

RUNNING_PER_HILL = 2  # the second keeps workers busy while the first is ranked, for one spare match

QUEUE_ORDER: tuple[SQLColumnExpression[int], ...] = (
    # Starters yield to every other hill's work, but on their own hill they are there to be beaten.
    case((Challenge.priority == Priority.STARTER, 0), else_=Challenge.priority),
    Challenge.turn,
    Challenge.id,
)


def in_line(hill_id: int, status: Status) -> ColumnElement[bool]:
    """The challenges that take part in a hill's order."""
    return and_(Challenge.status == status, Challenge.hill_id == hill_id, Challenge.kind != Kind.TRIAL)


def enqueue(session: Session, hill: Hill, challenge: Challenge) -> None:
    """Only real challengers wait for their turn. Trials, kills and new terms start at once."""
    if challenge.kind is Kind.CHALLENGE:
        own_turn = case((Challenge.submitter == challenge.submitter, Challenge.turn))
        peers = in_line(hill.id, Status.QUEUED), Challenge.priority == challenge.priority
        turns = session.execute(select(func.min(Challenge.turn), func.max(own_turn)).where(*peers)).one()
        challenge.turn = fair_turn(*turns)
    session.add(challenge)
    session.flush()
    if challenge.kind is not Kind.CHALLENGE:
        _start(session, hill, challenge, [] if challenge.kind is Kind.TRIAL else _running(session, hill))
    if challenge.kind is not Kind.TRIAL:
        start_next(session, hill)


def start_next(session: Session, hill: Hill) -> None:
    """Start as many queued challenges as there is room for, and hurry those that others wait behind."""
    running = _running(session, hill)
    queued = select(Challenge).where(in_line(hill.id, Status.QUEUED))
    if (room := RUNNING_PER_HILL - len(running)) > 0:
        for challenge in session.scalars(queued.order_by(*QUEUE_ORDER).limit(room)).all():
            _start(session, hill, challenge, running)
            running.append(challenge)
    if len(running) >= RUNNING_PER_HILL:
        priority = session.scalar(queued.with_only_columns(func.min(Challenge.priority))) or max(Priority)
        for challenge in reversed(running):
            priority = min(priority, challenge.priority)
            if challenge.job:
                promote(session, challenge.job, priority)


def pairings_for(terms: Terms, challenge: Challenge, opponents: Sequence[int]) -> list[Pairing]:
    """The matches that a challenge needs against these warriors."""
    challenger = [challenge.warrior_id] if challenge.warrior_id else []
    if terms.melee:
        entrants = [*challenger, *sorted(opponents)]
        return [Pairing(entrants, draw_position(terms.rules, challenge.seed))] if len(entrants) > 1 else []
    return [
        Pairing([first, second], draw_position(terms.rules, challenge.seed, second))
        for first in challenger
        for second in ([*opponents, first] if terms.self_fights else opponents)
    ]


def _running(session: Session, hill: Hill) -> list[Challenge]:
    running = select(Challenge).where(in_line(hill.id, Status.RUNNING)).order_by(Challenge.number)
    return list(session.scalars(running.options(joinedload(Challenge.job))))


def _start(session: Session, hill: Hill, challenge: Challenge, ahead: Sequence[Challenge]) -> None:
    terms = hill.terms
    challenge.job = create_job(
        session,
        "challenge",
        terms.rules,
        terms.rounds,
        terms.permute,
        challenge.priority,
        challenge.submitter,
    )
    challenge.status = Status.RUNNING
    if challenge.kind is not Kind.TRIAL:
        challenge.number = hill.last_number = hill.last_number + 1
    # A melee's field is not known until those ahead are ranked. Judging then asks for the match.
    if challenge.warrior_id and not (terms.melee and ahead):
        residents = session.scalars(select(Resident.warrior_id).where(Resident.hill_id == hill.id))
        possible = {*residents, *(each.warrior_id for each in ahead if each.warrior_id)}
        opponents = sorted(possible.difference(challenge.kills))
        add_matches(session, challenge.job, pairings_for(terms, challenge, opponents))
