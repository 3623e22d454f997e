"""Queue a hill's challenges, and start them in a fair order. Start at enqueue().

Every function here needs the hill locked.
"""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import (
    BindParameter,
    ColumnElement,
    SQLColumnExpression,
    and_,
    bindparam,
    case,
    exists,
    func,
    select,
)
from sqlalchemy.orm import Session

from hill.queue.jobs import Pairing, create_job, fair_turn, promote
from hill.rules.kinds import Entrants
from hill.rules.terms import Terms
from hill.storage.models import Arrival, Challenge, Hill, Job, Kind, Priority, Resident, Status
from hill.storage.rows import insert_now, update_now

JOB_OWNER = "challenge"
RUNNING_PER_HILL = 2  # the second keeps workers busy while the first is ranked, for one spare match

QUEUE_ORDER: tuple[SQLColumnExpression[int], ...] = (
    # Starters wait for other hills' work, but go first on their own hill, so that people meet them.
    case((Challenge.priority == Priority.STARTER, 0), else_=Challenge.priority),
    Challenge.turn,
    Challenge.id,
)


class RunningChallenge(NamedTuple):
    """A challenge that has started."""

    warrior_id: int | None
    priority: int
    job_id: int
    job_priority: int


def in_line(hill_id: int | BindParameter[int], status: Status) -> ColumnElement[bool]:
    """A filter for a hill's challenges of this status.

    Trials and arrivals never stand in line, and an import joins it only when it starts.
    """
    aside = [Kind.TRIAL, Kind.ARRIVAL, *[Kind.IMPORT] * (status is Status.QUEUED)]
    is_not_aside = (Challenge.kind != kind for kind in aside)
    return and_(Challenge.status == status, Challenge.hill_id == hill_id, *is_not_aside)


HILL_ID: BindParameter[int] = bindparam("hill_id")
RUNNING = (
    select(Challenge.warrior_id, Challenge.priority, Job.id, Job.priority)
    .join_from(Challenge, Job)
    .where(in_line(HILL_ID, Status.RUNNING))
    .order_by(Challenge.number)
)
QUEUED = (
    select(Challenge).where(in_line(HILL_ID, Status.QUEUED)).order_by(*QUEUE_ORDER).limit(RUNNING_PER_HILL)
)
MOST_URGENT = select(func.min(Challenge.priority)).where(in_line(HILL_ID, Status.QUEUED))
TURNS = select(
    func.min(Challenge.turn), func.max(case((Challenge.submitter == bindparam("submitter"), Challenge.turn)))
).where(in_line(HILL_ID, Status.QUEUED), Challenge.priority == bindparam("priority"))
RESIDENTS = select(Resident.warrior_id).where(Resident.hill_id == HILL_ID)
UNRANKED_ARRIVALS = (
    select(Arrival.warrior_id)
    .join(Challenge, Challenge.warrior_id == Arrival.warrior_id)
    .where(Challenge.status == Status.RUNNING, Challenge.hill_id == HILL_ID)
)


def enqueue(session: Session, hill: Hill, challenge: Challenge) -> None:
    """Start a challenge, or queue it if the hill is busy. Kills and new terms start at once."""
    running = _running(session, hill)
    if challenge.kind is Kind.CHALLENGE and len(running) >= RUNNING_PER_HILL:
        peers = {"hill_id": hill.id, "submitter": challenge.submitter, "priority": challenge.priority}
        challenge.turn = fair_turn(*session.connection().execute(TURNS, peers).one())
    else:
        _start(session, hill, challenge, running)
    insert_now(session, challenge)
    _pass_on_priority(session, running, challenge.priority)


def start_trial(
    session: Session, hill: Hill, trial: Challenge, opponents: Sequence[int], sampled_rounds: int | None
) -> None:
    """Start a trial at once, with the hill's rounds unless others are given."""
    terms = hill.terms.changed(rounds=sampled_rounds) if sampled_rounds else hill.terms
    start_aside(session, terms, trial, terms.kind.matches(trial.warrior_id, opponents))


def start_aside(session: Session, terms: Terms, challenge: Challenge, matches: Sequence[Entrants]) -> None:
    """Store and start a challenge that takes no place in the hill's order."""
    _create_job(session, terms, challenge, matches)
    insert_now(session, challenge)


def start_ready_imports(session: Session, hill: Hill) -> None:
    """Start each import of a locked hill whose arrivals have all fought. Until then it delays nobody."""
    waiting = Challenge.hill_id == hill.id, Challenge.status == Status.QUEUED, Challenge.kind == Kind.IMPORT
    for step in session.scalars(select(Challenge).where(*waiting).order_by(Challenge.id)).all():
        unfought = UNRANKED_ARRIVALS.where(Arrival.import_id == step.id, ~Arrival.has_fought)
        if not session.scalar(select(exists(unfought)), {"hill_id": hill.id}):
            running = _running(session, hill)
            _start(session, hill, step, running)
            _pass_on_priority(session, running, step.priority)


def start_next(session: Session, hill: Hill) -> None:
    """Start queued challenges in the room that a finished one has left."""
    if _most_urgent(session, hill) is None:
        return
    running = _running(session, hill)
    queued = session.scalars(QUEUED, {"hill_id": hill.id}).all()
    for challenge in queued[: max(RUNNING_PER_HILL - len(running), 0)]:
        _start(session, hill, challenge, running)
        running = _running(session, hill)
    _pass_on_priority(session, running, _most_urgent(session, hill) or max(Priority))


def take_number(session: Session, hill: Hill) -> int:
    """The next place in the hill's recorded order."""
    update_now(session, hill, last_number=hill.last_number + 1)
    return hill.last_number


def pairings_for(terms: Terms, challenge: Challenge, matches: Sequence[Entrants]) -> list[Pairing]:
    """These matches of a challenge, each with its position."""
    kind = terms.kind
    return [Pairing(list(entrants), kind.position(challenge.seed, entrants)) for entrants in matches]


def _running(session: Session, hill: Hill) -> list[RunningChallenge]:
    session.flush()
    return [
        RunningChallenge(*row) for row in session.connection().execute(RUNNING, {"hill_id": hill.id}).all()
    ]


def _most_urgent(session: Session, hill: Hill) -> int | None:
    """The best priority in the hill's queue, if it has one."""
    session.flush()
    return session.connection().scalar(MOST_URGENT, {"hill_id": hill.id})


def _pass_on_priority(session: Session, running: Sequence[RunningChallenge], priority: int) -> None:
    """Each running challenge takes on the priority of whoever waits behind it."""
    for challenge in reversed(running):
        priority = min(priority, challenge.priority)
        if priority < challenge.job_priority:
            promote(session, session.get_one(Job, challenge.job_id), priority)


def _start(session: Session, hill: Hill, challenge: Challenge, ahead: Sequence[RunningChallenge]) -> None:
    terms, matches = hill.terms, []
    # Who takes part in a melee is not known until those ahead are ranked. Judging then asks for the match.
    if challenge.warrior_id and (terms.kind.has_duels or not ahead):
        residents = session.connection().scalars(RESIDENTS, {"hill_id": hill.id}).all()
        possible = {*residents, *(each.warrior_id for each in ahead if each.warrior_id)}
        matches = terms.kind.matches(challenge.warrior_id, sorted(possible.difference(challenge.kills)))
    challenge.number = take_number(session, hill)
    _create_job(session, terms, challenge, matches)


def _create_job(session: Session, terms: Terms, challenge: Challenge, matches: Sequence[Entrants]) -> None:
    under, pairings = (terms.rules, terms.rounds, terms.permute), pairings_for(terms, challenge, matches)
    job = create_job(session, JOB_OWNER, *under, challenge.priority, challenge.submitter, pairings)
    challenge.job, challenge.job_id, challenge.status = job, job.id, Status.RUNNING
