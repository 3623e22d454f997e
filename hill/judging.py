"""Rank a challenge whose matches are in, under its hill's lock. Start at settle_challenge()."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import bindparam, case, delete, exists, insert, select, update
from sqlalchemy.orm import Session, aliased, joinedload

from hill import snapshots
from hill.evolving import IS_HOUSE, is_evolver
from hill.hills import lock_hill
from hill.jobs.queue import abandon, add_matches
from hill.models import Challenge, Hill, Job, Kind, Match, Origin, Resident, State, Status, Warrior
from hill.models.base import utc_now
from hill.ranking import Member, Verdict, decide
from hill.rows import update_now
from hill.scheduling import entrants_for, place_all, start_next
from hill.scoring import DUEL, Duels, Melee
from hill.terms import Terms

LISTENERS: list[str] = ["hill.mail.follow_ups:announce"]
"""Functions `(session, challenge)`, as "module:name", that hear of every challenge that ends.

They run inside the ranking transaction, so what they write, such as outgoing mail, commits with it.
"""


class Fought(NamedTuple):
    """The columns of a Match that ranking needs."""

    id: int
    first_id: int
    second_id: int
    wins: int
    ties: int
    melee_entrants: list[int] | None
    melee_tallies: list[list[int]] | None

    @property
    def entrants(self) -> tuple[int, ...]:
        return tuple(self.melee_entrants or (self.first_id, self.second_id))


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
AS_IT_IS_NOW = (
    select(Challenge)
    .where(Challenge.job_id == bindparam("job_id"))
    .options(joinedload(Challenge.job), joinedload(Challenge.warrior))
    .execution_options(populate_existing=True)
)
FOUGHT = select(*(getattr(Match, name) for name in Fought._fields)).where(Match.job_id == bindparam("job_id"))
SCORECARDS = (
    select(Warrior.id, Warrior.age, Warrior.origin == Origin.EVOLVED, IS_HOUSE, Resident.scorecard)
    .join_from(Resident, Warrior)
    .where(Resident.hill_id == bindparam("hill_id"))
    .order_by(Warrior.first_serial)
)
GROW_OLDER = (
    update(Warrior)
    .where(
        Warrior.state == State.RESIDENT,
        Warrior.hill_id == bindparam("hill"),
        Warrior.id.not_in(bindparam("beaten", expanding=True)),
    )
    .values(age=Warrior.age + 1, reign=Warrior.reign + case((Warrior.id == bindparam("king"), 1), else_=0))
)
MOVE_IN = insert(Resident)
LEAVE = update(Warrior).where(Warrior.id == bindparam("leaver"))
VACATE = delete(Resident).where(Resident.warrior_id == bindparam("leaver"))


def settle_challenge(session: Session, job: Job) -> bool:
    """The owner of challenges' jobs, as hill.jobs.settling describes."""
    place = session.connection().execute(PLACE_IN_LINE, {"job_id": job.id}).one_or_none()
    if place is None:
        return True
    if place.must_wait and not job.error:
        return False
    hill = lock_hill(session, place.hill_id)
    # Another process may have got the lock first, so this reads the job again too.
    challenge = session.scalars(AS_IT_IS_NOW, {"job_id": job.id}).one()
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
    """The outcome is any other columns of the challenge."""
    update_now(session, challenge, status=status, finished_at=now, **outcome)
    for listener in LISTENERS:
        resolve_name(listener)(session, challenge)


def send_away(session: Session, hill: Hill, departures: Mapping[int, State], now: datetime) -> None:
    """Take residents off a locked hill, before its next snapshot is recorded."""
    rows = [
        {"leaver": warrior_id, "state": state, "left_at": now, "last_serial": hill.last_serial}
        for warrior_id, state in departures.items()
    ]
    if rows:
        session.connection().execute(LEAVE, rows)
        session.connection().execute(VACATE, [{"leaver": warrior_id} for warrior_id in departures])


def fought_in(session: Session, job_id: int) -> list[Fought]:
    return [Fought(*row) for row in session.connection().execute(FOUGHT, {"job_id": job_id}).all()]


def as_duels(matches: Sequence[Fought]) -> NDArray[np.void]:
    return np.array([(match.first_id, match.second_id, match.wins, match.ties) for match in matches], DUEL)


def as_melee(terms: Terms, matches: Sequence[Fought]) -> Melee:
    """A melee challenge has one match, or none if fewer than two warriors remain."""
    if not matches:
        return Melee(terms, [], [])
    (match,) = matches
    losses = terms.rounds - match.wins - match.ties
    duel = [[match.wins, match.ties, losses], [losses, match.ties, match.wins]]
    return Melee(terms, match.entrants, match.melee_tallies or duel)


def _judge(session: Session, hill: Hill, challenge: Challenge, job: Job) -> bool:
    """Returns False after asking for matches that are missing."""
    now, terms, warrior = utc_now(), hill.terms, challenge.warrior
    scorecards = _scorecards(session, hill)
    is_evolved = warrior is not None and warrior.origin is Origin.EVOLVED
    reason = (
        State.REMOVED if challenge.kind is Kind.REMOVAL else State.REPLACED if is_evolved else State.KILLED
    )
    killed = {member.id: reason for member in scorecards if member.id in challenge.kills}
    if not (warrior or killed or challenge.kind is Kind.NEW_TERMS):  # its victims have left already
        conclude(session, challenge, Status.DONE, now)
        return True
    residents = [member for member in scorecards if member.id not in killed]
    matches = _complete_matches(session, terms, challenge, job, [member.id for member in residents])
    if matches is None:
        return False

    challenger = None
    if warrior:
        challenger = Member(warrior.id, 0, is_evolved, is_evolved and is_evolver(session, warrior.account_id))
    scorecard = b"" if terms.melee else as_duels(matches).tobytes()
    field = [member.id for member in (*residents, challenger) if member]
    duels = np.frombuffer(b"".join([*scorecards.values(), scorecard]), DUEL)
    results = as_melee(terms, matches) if terms.melee else Duels(terms, field, duels)
    verdict = decide(terms, residents, challenger, results, has_killed=bool(killed))

    outcome: dict[str, Any] = {"rank": verdict.rank, "score": verdict.score, "entered": verdict.entered}
    if challenge.kind is not Kind.TRIAL:
        verdict = replace(verdict, departures=killed | verdict.departures)
        outcome["departures"] = verdict.departures
        _enact(session, hill, challenge, verdict, scorecard, now)
    conclude(session, challenge, Status.DONE, now, **outcome)
    return True


def _scorecards(session: Session, hill: Hill) -> dict[Member, bytes]:
    """The residents, oldest first."""
    rows = session.connection().execute(SCORECARDS, {"hill_id": hill.id}).all()
    return {Member._make(row[:-1]): row.scorecard for row in rows}


def _complete_matches(
    session: Session, terms: Terms, challenge: Challenge, job: Job, opponents: Sequence[int]
) -> list[Fought] | None:
    """Exactly the matches against the present residents, or None if some had to be queued."""
    fought = {match.entrants: match for match in fought_in(session, job.id)}
    needed = entrants_for(terms, challenge, opponents)
    if missing := [entrants for entrants in needed if entrants not in fought]:
        add_matches(session, job, place_all(terms, challenge, missing))
        return None
    matches = [fought.pop(entrants) for entrants in needed]
    if fought:  # against warriors that have left since, or never entered
        session.execute(delete(Match).where(Match.id.in_([match.id for match in fought.values()])))
    return matches


def _enact(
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
        session.connection().execute(GROW_OLDER, {"hill": hill.id, "beaten": beaten, "king": king})
    send_away(session, hill, verdict.departures, now)
    assert challenge.number is not None
    snapshots.record(session, hill, challenge.number, verdict.table, verdict.ages, now)
    if warrior and verdict.entered:
        reign = int(verdict.counts_for_age and verdict.rank == 1)
        update_now(session, warrior, state=State.RESIDENT, age=1, first_serial=hill.last_serial, reign=reign)
        resident = {"warrior_id": warrior.id, "hill_id": hill.id, "scorecard": scorecard}
        session.connection().execute(MOVE_IN, resident)
