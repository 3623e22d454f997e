"""Queue a hill's challenges, and start them in a fair order. Start at enqueue().

Every function here needs the hill locked.
"""

from collections.abc import Sequence

from sqlalchemy import BindParameter, ColumnElement, SQLColumnExpression, and_, bindparam, case, func, select
from sqlalchemy.orm import Session, joinedload

from hill.jobs.queue import Pairing, create_job, draw_position, fair_turn, promote
from hill.models import Challenge, Hill, Kind, Priority, Resident, Status
from hill.terms import Terms

RUNNING_PER_HILL = 2  # the second keeps workers busy while the first is ranked, for one spare match

QUEUE_ORDER: tuple[SQLColumnExpression[int], ...] = (
    # Starters yield to every other hill's work, but on their own hill they are there to be beaten.
    case((Challenge.priority == Priority.STARTER, 0), else_=Challenge.priority),
    Challenge.turn,
    Challenge.id,
)


def in_line(hill_id: int | BindParameter[int], status: Status) -> ColumnElement[bool]:
    """The challenges that take part in a hill's order."""
    return and_(Challenge.status == status, Challenge.hill_id == hill_id, Challenge.kind != Kind.TRIAL)


HILL_ID: BindParameter[int] = bindparam("hill_id")
RUNNING = (
    select(Challenge)
    .where(in_line(HILL_ID, Status.RUNNING))
    .order_by(Challenge.number)
    .options(joinedload(Challenge.job))
    .execution_options(autoflush=False)  # whoever starts or ends a challenge has flushed by now
)
QUEUED = (
    select(Challenge).where(in_line(HILL_ID, Status.QUEUED)).order_by(*QUEUE_ORDER).limit(RUNNING_PER_HILL)
)
MOST_URGENT = select(func.min(Challenge.priority)).where(in_line(HILL_ID, Status.QUEUED))
TURNS = select(
    func.min(Challenge.turn), func.max(case((Challenge.submitter == bindparam("submitter"), Challenge.turn)))
).where(in_line(HILL_ID, Status.QUEUED), Challenge.priority == bindparam("priority"))
RESIDENTS = select(Resident.warrior_id).where(Resident.hill_id == HILL_ID)


def enqueue(session: Session, hill: Hill, challenge: Challenge) -> None:
    """Only real challengers wait, and only on a busy hill. Trials, kills and new terms start at once."""
    running = [] if challenge.kind is Kind.TRIAL else _running(session, hill)
    if challenge.kind is Kind.CHALLENGE and len(running) >= RUNNING_PER_HILL:
        peers = {"hill_id": hill.id, "submitter": challenge.submitter, "priority": challenge.priority}
        challenge.turn = fair_turn(*session.connection().execute(TURNS, peers).one())
    else:
        _start(session, hill, challenge, running)
    session.add(challenge)
    session.flush()
    _hurry(session, running, challenge.priority)


def start_next(session: Session, hill: Hill) -> None:
    """Fill the room that a finished challenge has left. Only a busy hill ever has a queue."""
    queued = session.scalars(QUEUED, {"hill_id": hill.id}).all()
    if not queued:
        return
    running = _running(session, hill)
    for challenge in queued[: max(RUNNING_PER_HILL - len(running), 0)]:
        _start(session, hill, challenge, running)
        running.append(challenge)
    _hurry(session, running, session.scalar(MOST_URGENT, {"hill_id": hill.id}) or max(Priority))


def pairings_for(terms: Terms, challenge: Challenge, opponents: Sequence[int]) -> list[Pairing]:
    """The matches that a challenge needs against these warriors."""
    return place_all(terms, challenge, entrants_for(terms, challenge, opponents))


def entrants_for(terms: Terms, challenge: Challenge, opponents: Sequence[int]) -> list[tuple[int, ...]]:
    challenger = [challenge.warrior_id] if challenge.warrior_id else []
    if terms.melee:
        entrants = (*challenger, *sorted(opponents))
        return [entrants] if len(entrants) > 1 else []
    return [
        (first, second)
        for first in challenger
        for second in ([*opponents, first] if terms.self_fights else opponents)
    ]


def place_all(terms: Terms, challenge: Challenge, matches: Sequence[tuple[int, ...]]) -> list[Pairing]:
    """A duel's position depends on the opponent, and a melee's on the seed alone."""
    rules, seed = terms.rules, challenge.seed
    return [
        Pairing(list(each), draw_position(rules, seed, *(() if terms.melee else each[1:])))
        for each in matches
    ]


def _running(session: Session, hill: Hill) -> list[Challenge]:
    return list(session.scalars(RUNNING, {"hill_id": hill.id}))


def _hurry(session: Session, running: Sequence[Challenge], priority: int) -> None:
    """Each running challenge takes on the priority of whoever waits behind it."""
    for challenge in reversed(running):
        priority = min(priority, challenge.priority)
        if challenge.job:
            promote(session, challenge.job, priority)


def _start(session: Session, hill: Hill, challenge: Challenge, ahead: Sequence[Challenge]) -> None:
    terms, pairings = hill.terms, []
    # A melee's field is not known until those ahead are ranked. Judging then asks for the match.
    if challenge.warrior_id and not (terms.melee and ahead):
        residents = session.connection().scalars(RESIDENTS, {"hill_id": hill.id}).all()
        possible = {*residents, *(each.warrior_id for each in ahead if each.warrior_id)}
        pairings = pairings_for(terms, challenge, sorted(possible.difference(challenge.kills)))
    challenge.job = create_job(
        session,
        "challenge",
        terms.rules,
        terms.rounds,
        terms.permute,
        challenge.priority,
        challenge.submitter,
        pairings,
    )
    challenge.status = Status.RUNNING
    if challenge.kind is not Kind.TRIAL:
        challenge.number = hill.last_number = hill.last_number + 1
