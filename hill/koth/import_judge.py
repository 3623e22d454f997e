"""Rank an import whose matches are in, under its hill's lock. Start at rank_import()."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Row, bindparam, insert, select, update
from sqlalchemy.orm import Session

from hill.koth.contenders import residents_of
from hill.koth.schedule import pairings_for
from hill.koth.steps import remove_residents, results_of_job
from hill.queue.jobs import add_matches
from hill.rules.importing import ImportVerdict, by_first_entrant, decide_import, missing_duels, play_melees
from hill.rules.kinds import MatchResult
from hill.rules.kinds.duels import duels_against
from hill.rules.states import State
from hill.rules.terms import Terms
from hill.rules.verdict import Contender
from hill.storage import snapshots
from hill.storage.models import Arrival, Challenge, Hill, Job, Match, Resident, Status, Warrior

ARRIVALS = (
    select(Arrival.warrior_id, Arrival.age, Arrival.scorecard, Challenge.job_id)
    .add_columns(Challenge.id.label("challenge_id"))
    .join(Challenge, Challenge.warrior_id == Arrival.warrior_id)
    .where(Arrival.import_id == bindparam("import_id"), Challenge.status == bindparam("status"))
    .order_by(Arrival.warrior_id)
)
UPDATE_WARRIOR = update(Warrior).where(Warrior.id == bindparam("arrival"))
UPDATE_CHALLENGE = update(Challenge).where(Challenge.warrior_id == bindparam("arrival"))


def arrivals_of(session: Session, step: Challenge, status: Status) -> Sequence[Row[Any]]:
    """An import's arrivals of this status, oldest first. One that was removed meanwhile has failed."""
    return session.connection().execute(ARRIVALS, {"import_id": step.id, "status": status}).all()


def keep_scorecard(session: Session, terms: Terms, arrival: Challenge, job: Job) -> None:
    """Pack an arrival's duels, so that ranking its import reads a row a warrior and not a row a pair."""
    scorecard = terms.kind.scorecard(results_of_job(session, job.id))
    its_own = Arrival.warrior_id == arrival.warrior_id
    session.connection().execute(update(Arrival).where(its_own).values(scorecard=scorecard, has_fought=True))


def rank_import(
    session: Session, hill: Hill, step: Challenge, arrivals: Sequence[Row[Any]], now: datetime
) -> dict[int, State] | None:
    """Store the new standings. Returns the residents that left, or None if matches had to be queued first."""
    assert step.job and step.number is not None
    terms, matches = hill.terms, results_of_job(session, step.job.id)
    residents = residents_of(session, hill.id, with_scorecards=True)
    everyone = [*residents, *(Contender(each.warrior_id, each.age, is_evolved=False) for each in arrivals)]
    scorecards = _with_late_duels(terms, arrivals, matches)
    final: list[MatchResult] = []
    if terms.kind.has_duels:
        finalists, missing = everyone, missing_duels(scorecards, [each.id for each in residents])
    else:
        heats, entrants, missing, final = play_melees(terms, [each.id for each in everyone], matches)
        finalists = [each for each in everyone if each.id in entrants]
    if missing:
        add_matches(session, step.job, pairings_for(terms, step, missing))
        return None
    if not terms.kind.has_duels:
        _move_heats(session, heats, arrivals)

    all_scorecards = [*(row.scorecard for row in residents.values()), *scorecards.values()]
    outcome = decide_import(terms, finalists, all_scorecards, final)
    table, reasons = outcome.verdict.table, outcome.verdict.departures
    staying = {row.warrior_id for row in table}
    departures = {
        each.id: reasons.get(each.id, State.PUSHED_OFF) for each in residents if each.id not in staying
    }
    remove_residents(session, hill, departures, now)
    snapshots.record(session, hill, step.number, table, outcome.verdict.ages, now)
    _seat_arrivals(session, hill, outcome, scorecards, now)
    return departures


def _with_late_duels(
    terms: Terms, arrivals: Sequence[Row[Any]], matches: Sequence[MatchResult]
) -> dict[int, bytes]:
    """Each arrival's scorecard, with its duels from the import's own job."""
    late = by_first_entrant(matches)
    return {
        each.warrior_id: each.scorecard + terms.kind.scorecard(late[each.warrior_id]) for each in arrivals
    }


def _move_heats(session: Session, heats: Mapping[int, MatchResult], arrivals: Sequence[Row[Any]]) -> None:
    """File each heat under the arrival that joined it. A melee hill's step has the one match of its table."""
    moves = [
        {"heat": heats[each.warrior_id].id, "job_id": each.job_id}
        for each in arrivals
        if each.warrior_id in heats
    ]
    if moves:
        session.connection().execute(update(Match).where(Match.id == bindparam("heat")), moves)


def _seat_arrivals(
    session: Session, hill: Hill, outcome: ImportVerdict, scorecards: Mapping[int, bytes], now: datetime
) -> None:
    """End each arrival's challenge. The listeners hear only of the import."""
    connection, staying = session.connection(), {row.warrior_id for row in outcome.verdict.table}
    warriors, challenges = [], []
    for each in scorecards:
        entered, (rank, row) = each in staying, outcome.places.get(each, (None, None))
        state, age = (State.RESIDENT, outcome.verdict.ages[each]) if entered else (State.TURNED_AWAY, 0)
        first_serial = hill.last_serial if entered else None
        warriors.append({"arrival": each, "state": state, "age": age, "first_serial": first_serial})
        challenges.append({"arrival": each, "entered": entered, "rank": rank, "score": row and row.score})
    connection.execute(UPDATE_WARRIOR, warriors)
    connection.execute(UPDATE_CHALLENGE.values(status=Status.DONE, finished_at=now), challenges)
    connection.execute(update(Arrival).where(Arrival.warrior_id.in_(scorecards)).values(scorecard=b""))
    kept = duels_against(staying, {each: card for each, card in scorecards.items() if each in staying})
    if kept:
        rows = [{"warrior_id": each, "hill_id": hill.id, "scorecard": card} for each, card in kept.items()]
        connection.execute(insert(Resident), rows)
