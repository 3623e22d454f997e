"""Rank a challenge whose matches are in, under its hill's lock. Start at settle_challenge()."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, case, delete, exists, insert, select, update
from sqlalchemy.orm import Session, aliased, joinedload

from hill.accounts.evolver import IS_FROM_OWN_EVOLVER, is_evolver
from hill.koth.hills import lock_hill
from hill.koth.schedule import pairings_for, start_next
from hill.queue.jobs import abandon, add_matches
from hill.rules.kinds import MatchResult
from hill.rules.states import State
from hill.rules.terms import Terms
from hill.rules.verdict import Contender, Verdict, decide
from hill.storage import snapshots
from hill.storage.models import Challenge, Hill, Job, Kind, Match, Origin, Resident, Status, Warrior
from hill.storage.models.base import utc_now
from hill.storage.rows import update_now

LISTENERS: set[Callable[[Session, Challenge], None]] = set()
"""Functions that hear of every challenge that ends. worker.wiring adds them.

They run inside the ranking transaction, so what they write, such as outgoing mail, commits with it.
"""

Earlier = aliased(Challenge)
PLACE_IN_LINE = select(
    Challenge.hill_id,
    exists()
    .where(
        Earlier.status == Status.RUNNING,
        Earlier.hill_id == Challenge.hill_id,
        Earlier.number < Challenge.number,
    )
    .label("must_wait"),
).where(Challenge.job_id == bindparam("job_id"))
RELOAD_CHALLENGE = (
    select(Challenge)
    .where(Challenge.job_id == bindparam("job_id"))
    .options(joinedload(Challenge.job), joinedload(Challenge.warrior))
    .execution_options(populate_existing=True)
)
RESULTS = select(*(getattr(Match, name) for name in MatchResult._fields)).where(
    Match.job_id == bindparam("job_id")
)
SCORECARDS = (
    select(Warrior.id, Warrior.age, Warrior.origin == Origin.EVOLVED, IS_FROM_OWN_EVOLVER, Resident.scorecard)
    .join_from(Resident, Warrior)
    .where(Resident.hill_id == bindparam("hill_id"))
    .order_by(Warrior.first_serial)
)
INCREASE_AGES = (
    update(Warrior)
    .where(
        Warrior.state == State.RESIDENT,
        Warrior.hill_id == bindparam("hill"),
        Warrior.id.not_in(bindparam("beaten", expanding=True)),
    )
    .values(age=Warrior.age + 1, reign=Warrior.reign + case((Warrior.id == bindparam("king"), 1), else_=0))
)
ADD_RESIDENT = insert(Resident)
MARK_AS_GONE = update(Warrior).where(Warrior.id == bindparam("leaver"))
DELETE_RESIDENT = delete(Resident).where(Resident.warrior_id == bindparam("leaver"))


def settle_challenge(session: Session, job: Job) -> bool:
    """Rank the challenge of a complete job. Returns False while it waits for more matches or for its turn."""
    place = session.connection().execute(PLACE_IN_LINE, {"job_id": job.id}).one_or_none()
    if place is None:
        return True
    if place.must_wait and not job.error:
        return False
    hill = lock_hill(session, place.hill_id)
    # Another process may have got the lock first, so this reads the job again too.
    challenge = session.scalars(RELOAD_CHALLENGE, {"job_id": job.id}).one()
    if challenge.status is not Status.RUNNING:
        return True
    if job.error:
        fail(session, challenge, job.error)
    elif job.matches_left or not _judge(session, hill, challenge, job):
        return False
    start_next(session, hill)
    return True


def fail(session: Session, challenge: Challenge, error: str, state: State = State.TURNED_AWAY) -> None:
    """End an unfinished challenge on a locked hill, and leave the standings as they are."""
    if challenge.job_id:
        abandon(session, challenge.job_id, error)
    if challenge.warrior and challenge.warrior.state is State.WAITING:
        challenge.warrior.state = state
    conclude(session, challenge, Status.FAILED, utc_now(), error=error)


def conclude(session: Session, challenge: Challenge, status: Status, now: datetime, **outcome: Any) -> None:
    """End a challenge, and tell the listeners. `outcome` holds any other columns to set."""
    update_now(session, challenge, status=status, finished_at=now, **outcome)
    for listener in LISTENERS:
        listener(session, challenge)


def remove_residents(session: Session, hill: Hill, departures: Mapping[int, State], now: datetime) -> None:
    """Take residents off a locked hill, before its next snapshot is recorded."""
    rows = [
        {"leaver": warrior_id, "state": state, "left_at": now, "last_serial": hill.last_serial}
        for warrior_id, state in departures.items()
    ]
    if rows:
        session.connection().execute(MARK_AS_GONE, rows)
        session.connection().execute(DELETE_RESIDENT, [{"leaver": warrior_id} for warrior_id in departures])


def results_of_job(session: Session, job_id: int) -> list[MatchResult]:
    return [MatchResult(*row) for row in session.connection().execute(RESULTS, {"job_id": job_id}).all()]


def _judge(session: Session, hill: Hill, challenge: Challenge, job: Job) -> bool:
    """Rank the hill after this challenge. Returns False if missing matches had to be queued first."""
    now, terms, warrior = utc_now(), hill.terms, challenge.warrior
    scorecards = _scorecards(session, hill)
    is_evolved = warrior is not None and warrior.origin is Origin.EVOLVED
    reason = (
        State.REMOVED if challenge.kind is Kind.REMOVAL else State.REPLACED if is_evolved else State.KILLED
    )
    killed = {contender.id: reason for contender in scorecards if contender.id in challenge.kills}
    if not (warrior or killed or challenge.kind is Kind.NEW_TERMS):  # its victims have left already
        conclude(session, challenge, Status.DONE, now)
        return True
    residents = [contender for contender in scorecards if contender.id not in killed]
    matches = _complete_matches(session, terms, challenge, job, [contender.id for contender in residents])
    if matches is None:
        return False

    is_from_own_evolver = warrior is not None and is_evolved and is_evolver(session, warrior.account_id)
    challenger = Contender(warrior.id, 0, is_evolved, is_from_own_evolver) if warrior else None
    scorecard = terms.kind.scorecard(matches)
    ids = [contender.id for contender in (*residents, challenger) if contender]
    ranker = terms.kind.ranker(ids, [*scorecards.values(), scorecard], matches)
    verdict = decide(terms, residents, challenger, ranker, has_killed=bool(killed))
    verdict = replace(verdict, departures=killed | verdict.departures)
    if challenge.kind is not Kind.TRIAL:
        _apply_verdict(session, hill, challenge, verdict, scorecard, now)
    outcome = {name: getattr(verdict, name) for name in ("rank", "score", "entered", "departures")}
    conclude(session, challenge, Status.DONE, now, **outcome)
    return True


def _scorecards(session: Session, hill: Hill) -> dict[Contender, bytes]:
    """Each resident with its scorecard, oldest first."""
    rows = session.connection().execute(SCORECARDS, {"hill_id": hill.id}).all()
    return {Contender._make(row[:-1]): row.scorecard for row in rows}


def _complete_matches(
    session: Session, terms: Terms, challenge: Challenge, job: Job, opponents: Sequence[int]
) -> list[MatchResult] | None:
    """Exactly the matches against the present residents, or None if some had to be queued."""
    fought = {match.entrants: match for match in results_of_job(session, job.id)}
    needed = terms.kind.matches(challenge.warrior_id, opponents)
    if missing := [entrants for entrants in needed if entrants not in fought]:
        add_matches(session, job, pairings_for(terms, challenge, missing))
        return None
    matches = [fought.pop(entrants) for entrants in needed]
    if fought:  # against warriors that have left since, or never entered
        session.execute(delete(Match).where(Match.id.in_([match.id for match in fought.values()])))
    return matches


def _apply_verdict(
    session: Session, hill: Hill, challenge: Challenge, verdict: Verdict, scorecard: bytes, now: datetime
) -> None:
    warrior = challenge.warrior
    if warrior and not verdict.entered:
        update_now(session, warrior, state=State.TURNED_AWAY)
        if not verdict.departures:
            return
    if verdict.counts_for_age:
        beaten = [each for each, state in verdict.departures.items() if state is not State.RETIRED]
        king = verdict.table[0].warrior_id
        session.connection().execute(INCREASE_AGES, {"hill": hill.id, "beaten": beaten, "king": king})
    remove_residents(session, hill, verdict.departures, now)
    assert challenge.number is not None
    snapshots.record(session, hill, challenge.number, verdict.table, verdict.ages, now)
    if warrior and verdict.entered:
        reign = int(verdict.counts_for_age and verdict.rank == 1)
        update_now(session, warrior, state=State.RESIDENT, age=1, first_serial=hill.last_serial, reign=reign)
        resident = {"warrior_id": warrior.id, "hill_id": hill.id, "scorecard": scorecard}
        session.connection().execute(ADD_RESIDENT, resident)
