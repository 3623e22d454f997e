"""Fight and score each ladder and final that is due. Start at keep_score(), a chore.

Every step can be worked out from the database alone, so neither a restart nor a second process does harm.
Only a few jobs of a scoring are in the queue at once, so that no transaction grows with the class.
"""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import chain, islice
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter
from sqlalchemy import and_, or_, select
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from hill.classrooms.deadlines import close_if_due
from hill.classrooms.entries import entrants_of, entries_of, labelled, last_hand_in_id
from hill.classrooms.handouts import OPPONENTS, entries_for
from hill.classrooms.jobs import FINAL, LADDER, MatchList, drop_jobs, jobs_of, queue_matches
from hill.classrooms.members import describe, members_of
from hill.classrooms.roles import SERVER, Edit, editing
from hill.classrooms.stored_results import StageResults, look_up, trim_block
from hill.errors import NotFoundError
from hill.rules.fighting import Tallies
from hill.storage.database import MAX_ID, Database
from hill.storage.models import Classroom, Scoring
from hill.tournaments.judging import Outcome, judge, pending
from hill.tournaments.model import Marking, Tournament, TournamentError

log = logging.getLogger(__name__)

GRACE = timedelta(seconds=3)  # lets the last requests be stored, which spares the final a second start
LADDER_PAUSE = timedelta(seconds=10)
LADDER_ROUNDS = 40
QUEUED_MATCHES = 10_000  # of one scoring: enough to keep the workers busy until the next sweep
TRIMS_PER_JOB = 4  # a job adds one block, so stale ones cannot pile up
STAND_IN = "(a copy, as its only rival)"
OUTCOME = TypeAdapter(Outcome)


@dataclass
class Backlog:
    """Planned matches that wait for room in the queue. Planning a large class again would take seconds."""

    state: tuple[object, ...]
    """The scoring as this process left it. If that has changed, the plan is void."""
    jobs: Iterator[MatchList]
    stale_blocks: Iterator[tuple[int, NDArray[np.bool_]]]
    next_job: MatchList | None = None


_BACKLOGS: WeakKeyDictionary[Database, dict[tuple[int, str], Backlog]] = WeakKeyDictionary()


def keep_score(database: Database, now: datetime) -> None:
    with database.read() as session:
        ended = Classroom.closed_at.is_(None), Classroom.last_deadline <= now - GRACE
        to_close = session.scalars(select(Classroom.id).where(*ended)).all()
    for classroom_id in to_close:
        with editing(database, classroom_id, SERVER, now) as edit:
            close_if_due(edit, GRACE)
    with database.read() as session:
        due = _due(session, now)
    earlier, backlogs = _BACKLOGS.pop(database, {}), {}
    for key in due:
        try:
            backlog = earlier.get(key) or _advance(database, *key, now)
            if backlog and _fill_queue(database, *key, backlog, now):
                backlogs[key] = backlog
        except NotFoundError:
            continue  # deleted meanwhile
    _BACKLOGS[database] = backlogs


def scoring_of(session: Session, classroom: Classroom, purpose: str) -> Scoring:
    return session.get_one(Scoring, (classroom.id, purpose))


def is_final_over(classroom: Classroom, final: Scoring) -> bool:
    """Whether the final has ended, with a result or an error, since the class last changed."""
    return bool(classroom.closed_at and final.finished_at and final.revision == classroom.revision)


def is_decided(session: Session, classroom: Classroom) -> bool:
    final = scoring_of(session, classroom, FINAL)
    return is_final_over(classroom, final) and not final.error


def outcome_of(scoring: Scoring) -> Outcome | None:
    return OUTCOME.validate_json(scoring.outcome) if scoring.outcome else None


def tournament_of(session: Session, classroom: Classroom, purpose: str, up_to_id: int = MAX_ID) -> Tournament:
    everyone = entrants_of(session, classroom, up_to_id, with_newcomers=purpose == LADDER)
    entrants = [each for each in everyone if not each.is_disqualified]
    entries, setup = entries_of(session, classroom, entrants), classroom.setup
    if purpose == FINAL and len(entries) == 1:
        # A tournament takes two. Twins share a rank, so the only entry gets the marks for first place.
        entries += (replace(entries[0], entrant=f"{entries[0].entrant} {STAND_IN}"),)
        setup = replace(setup, format="round-robin") if setup.format == "knockout" else setup
    if len(entries) < 2:
        raise TournamentError("No entry counts." if purpose == FINAL else "It takes two entries.")
    if purpose == FINAL:
        return Tournament(setup, classroom.seed, entries, entries_for(session, classroom, OPPONENTS))
    # A sample under another seed: the ladder gives away neither the final's placements nor its result.
    rule_sets = (
        replace(each, rounds=min(each.rounds, LADDER_ROUNDS), permute=False) for each in setup.rule_sets
    )
    sample = replace(setup, rule_sets=tuple(rule_sets), marking=Marking())
    sample = replace(sample, format="melee" if setup.format == "melee" else "round-robin")
    return Tournament(sample, classroom.ladder_seed, entries)


def load_results(
    session: Session, classroom: Classroom, purpose: str, tournament: Tournament
) -> tuple[dict[str, Tallies], list[StageResults]]:
    """The results of the finished stages, and what is stored of the next ones."""
    results: dict[str, Tallies] = {}
    while stages := pending(tournament, results):
        found = [look_up(session, scoring_of(session, classroom, purpose), stage) for stage in stages]
        results |= {each.stage.key: each.tallies for each in found if each.is_known.all()}
        if unfinished := [each for each in found if each.stage.key not in results]:
            return results, unfinished
    return results, []


def _due(session: Session, now: datetime) -> list[tuple[int, str]]:
    has_paused = or_(Scoring.finished_at.is_(None), Scoring.finished_at <= now - LADDER_PAUSE)
    final = and_(Scoring.purpose == FINAL, Classroom.closed_at.is_not(None))
    ladder = and_(Scoring.purpose == LADDER, Classroom.has_ladder, Classroom.deadline > now, has_paused)
    is_behind = or_(Scoring.finished_at.is_(None), Scoring.revision != Classroom.revision)
    scorings = select(Scoring.classroom_id, Scoring.purpose).join(Classroom)
    rows = session.execute(scorings.where(or_(final, ladder), is_behind))
    return [(row.classroom_id, row.purpose) for row in rows]


def _advance(database: Database, classroom_id: int, purpose: str, now: datetime) -> Backlog | None:
    """Plan without the lock, and record the plan or result under it only if nobody else has acted."""
    with database.read() as session:
        if (classroom := session.get(Classroom, classroom_id)) is None:
            return None
        scoring, state = scoring_of(session, classroom, purpose), _state(session, classroom, purpose)
        if any(not queued.job.is_settled for queued in jobs_of(session, classroom, purpose)):
            return None
        revision, up_to_id = classroom.revision, last_hand_in_id(session, classroom)
        if purpose == LADDER and scoring.revision and not scoring.finished_at:
            revision, up_to_id = scoring.revision, scoring.last_hand_in_id
        step = _next_step(session, classroom, purpose, up_to_id)
    with editing(database, classroom_id, SERVER, now) as edit:
        if _state(edit.session, edit.classroom, purpose) != state:
            return None
        drop_jobs(edit.session, edit.classroom, purpose)
        scoring = scoring_of(edit.session, edit.classroom, purpose)
        scoring.revision, scoring.last_hand_in_id = revision, up_to_id
        if not isinstance(step, list):
            _finish(edit, scoring, step)
            return None
        scoring.finished_at = scoring.error = None
        scoring.matches_total = scoring.matches_unqueued = sum(int((~each.is_known).sum()) for each in step)
        jobs, stale = map(StageResults.missing, step), (each.stale_blocks for each in step)
        state = _state(edit.session, edit.classroom, purpose)
        return Backlog(state, chain.from_iterable(jobs), chain.from_iterable(stale))


def _fill_queue(database: Database, classroom_id: int, purpose: str, backlog: Backlog, now: datetime) -> bool:
    """Queue jobs while there is room, each in its own transaction. Returns whether to call again."""
    while wanted := backlog.next_job or next(backlog.jobs, None):
        backlog.next_job = wanted
        with editing(database, classroom_id, SERVER, now) as edit:
            session, classroom = edit.session, edit.classroom
            jobs = [queued.job for queued in jobs_of(session, classroom, purpose)]
            if _state(session, classroom, purpose) != backlog.state or any(job.error for job in jobs):
                return False
            if sum(job.matches_total for job in jobs if not job.is_settled) >= QUEUED_MATCHES:
                return True
            drop_jobs(session, classroom, purpose, only_settled=True)
            for block_id, is_needed in islice(backlog.stale_blocks, TRIMS_PER_JOB):
                trim_block(session, block_id, is_needed)
            queue_matches(session, classroom, purpose, wanted)
            scoring_of(session, classroom, purpose).matches_unqueued -= len(wanted.matches)
            backlog.state, backlog.next_job = _state(session, classroom, purpose), None
    return False


def _state(session: Session, classroom: Classroom, purpose: str) -> tuple[object, ...]:
    """What must not have changed for a plan to hold. A ladder may lag behind the class, but a final not."""
    scoring, revision = scoring_of(session, classroom, purpose), purpose == FINAL and classroom.revision
    job_ids = sorted(queued.job_id for queued in jobs_of(session, classroom, purpose))
    return scoring.revision, scoring.finished_at, scoring.matches_unqueued, job_ids, revision


def _next_step(
    session: Session, classroom: Classroom, purpose: str, up_to_id: int
) -> list[StageResults] | Outcome | str:
    """Matches to fight, the result, or why there is none."""
    for queued in jobs_of(session, classroom, purpose):
        if queued.job.error:
            return queued.job.error
    try:
        tournament = tournament_of(session, classroom, purpose, up_to_id)
        results, unfinished = load_results(session, classroom, purpose, tournament)
        return unfinished or judge(tournament, results)
    except TournamentError as error:
        return str(error)
    except OperationalError:
        raise  # the database's fault, which the next sweep may not meet
    except Exception:
        log.exception("The %s of classroom %d could not be scored", purpose, classroom.id)
        return "It could not be scored. The server's log says why."


def _finish(edit: Edit, scoring: Scoring, step: Outcome | str) -> None:
    scoring.finished_at, scoring.error = edit.now, None
    if isinstance(step, str):
        scoring.error, scoring.outcome = step, None
    else:
        if scoring.purpose == FINAL:
            _record_marks(edit, scoring, step)
        scoring.outcome = OUTCOME.dump_json(step).decode()


def _record_marks(edit: Edit, final: Scoring, outcome: Outcome) -> None:
    """Note the final in the audit trail, with each student whose mark differs from the last scoring's."""
    members = members_of(edit.session, edit.classroom)
    ranked = [each for each in labelled(edit.classroom, members) if each.label in outcome.marks]
    marks = {str(member.id): outcome.marks[each.label].total for each in ranked for member in each.members}
    edit.note(
        f"Scored the final, with {len(ranked)} {'entry' if len(ranked) == 1 else 'entries'}.", for_class=True
    )
    changes = []
    for member in members if final.marks is not None else ():
        old, new = (f"{each.get(str(member.id), 0):.2f}" for each in (final.marks or {}, marks))
        if old != new:
            changes.append(f"{describe(member)} {old} → {new}")
    if changes:
        edit.note(f"Marks that changed: {'; '.join(changes)}.")
    final.marks = marks
