"""Rank a challenge whose matches are in, under its hill's lock. Start at settle_challenge()."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import chain
from typing import Any

from sqlalchemy import bindparam, case, delete, exists, insert, select, update
from sqlalchemy.orm import Session, aliased, joinedload

from hill.accounts.evolver import is_evolver
from hill.accounts.senders import sender_in
from hill.koth.contenders import last_sender_of, residents_of
from hill.koth.hills import lock_hill
from hill.koth.import_judge import arrivals_of, keep_scorecard, rank_import
from hill.koth.private_tries import NO_ENTRIES_LEFT, left_out_note, others_private, pay, sampled_note
from hill.koth.schedule import pairings_for, start_next, start_ready_imports
from hill.koth.steps import load_totals, remove_residents, results_of_job, store_totals
from hill.koth.stored_duels import duels_between, scorecards_of
from hill.queue.jobs import abandon, add_matches
from hill.rules.kinds import MatchResult, Ranker
from hill.rules.sampling import scaled
from hill.rules.scoring import TableRow
from hill.rules.states import State
from hill.rules.terms import Terms
from hill.rules.totals import TotalsRanker, is_large_hill, suits_totals
from hill.rules.verdict import SHARE_NOTE, Contender, Verdict, decide
from hill.storage import snapshots
from hill.storage.models import Challenge, Hill, Job, Kind, Match, Origin, Resident, Status, Warrior
from hill.storage.models.base import utc_now
from hill.storage.models.challenges import OPERATOR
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
INCREASE_AGES = (
    update(Warrior)
    .where(
        Warrior.state == State.RESIDENT,
        Warrior.hill_id == bindparam("hill"),
        Warrior.id.not_in(bindparam("unaged", expanding=True)),
    )
    .values(age=Warrior.age + 1, reign=Warrior.reign + case((Warrior.id == bindparam("king"), 1), else_=0))
)
ADD_RESIDENT = insert(Resident)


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
    if challenge.kind is Kind.ARRIVAL:
        _settle_arrival(session, hill, challenge, job)
        return True
    if challenge.status is not Status.RUNNING:
        return True
    judge = _judge_import if challenge.kind is Kind.IMPORT else _judge
    if job.error:
        for arrival in arrivals_of(session, challenge, Status.RUNNING):
            fail(session, session.get_one(Challenge, arrival.challenge_id), job.error)
        fail(session, challenge, job.error)
    elif job.matches_left or not judge(session, hill, challenge, job):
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


def _settle_arrival(session: Session, hill: Hill, arrival: Challenge, job: Job) -> None:
    if arrival.status is Status.RUNNING:
        if job.error:
            fail(session, arrival, job.error)
        else:
            keep_scorecard(session, hill.terms, arrival, job)
    start_ready_imports(session, hill)


def _judge_import(session: Session, hill: Hill, step: Challenge, job: Job) -> bool:
    now, arrivals = utc_now(), arrivals_of(session, step, Status.RUNNING)
    if not arrivals:
        fail(session, step, "None of its warriors is left to rank.")
        return True
    departures = rank_import(session, hill, step, arrivals, now)
    if departures is not None:
        conclude(session, step, Status.DONE, now, departures=departures)
    return departures is not None


def _judge(session: Session, hill: Hill, challenge: Challenge, job: Job) -> bool:
    """Rank the hill after this challenge. Returns False if missing matches had to be queued first."""
    now, terms, warrior, is_trial = utc_now(), hill.terms, challenge.warrior, challenge.kind is Kind.TRIAL
    is_large = is_large_hill(terms, hill.population)
    everyone = residents_of(session, hill.id, with_scorecards=not is_large)
    challenger = _challenger(session, challenge)
    is_evolved = challenger is not None and challenger.is_evolved
    reason = (
        State.REMOVED if challenge.kind is Kind.REMOVAL else State.REPLACED if is_evolved else State.KILLED
    )
    killed = {contender.id: reason for contender in everyone if contender.id in challenge.kills}
    if not (warrior or killed or challenge.kind is Kind.NEW_TERMS):  # its victims have left already
        conclude(session, challenge, Status.DONE, now)
        return True
    private = others_private(challenge, everyone)
    left_out = private if is_trial else set()
    residents = [each for each in everyone if each.id not in killed and each.id not in left_out]
    matches = _complete_matches(session, terms, challenge, job, [contender.id for contender in residents])
    if matches is None:
        return False

    notes = []
    if job.rounds != terms.rounds:
        matches = [scaled(match, job.rounds, terms.rounds) for match in matches]
        notes.append(sampled_note(terms, job.rounds))
    scorecard = terms.kind.scorecard(matches)
    ids = [contender.id for contender in (*residents, challenger) if contender]
    ranker: Ranker
    if suits_totals(terms, hill.population):
        stored = partial(scorecards_of, session, hill.id), partial(duels_between, session)
        ranker = TotalsRanker(terms, load_totals(session, hill), scorecard, *stored)
    else:
        scorecards = (
            scorecards_of(session, hill.id) if is_large else [row.scorecard for row in everyone.values()]
        )
        ranker = terms.kind.ranker(ids, chain(scorecards, [scorecard]), matches)
    if left_out:  # they keep their places, and the others compete for the rest
        terms = terms.changed(size=max(terms.places - len(left_out), 1))
        notes.append(left_out_note(len(left_out)))
    last_sender = last_sender_of(session, hill.id) if terms.rations_ageing else None
    verdict = decide(terms, residents, challenger, ranker, bool(killed), last_sender)
    verdict = replace(verdict, departures=killed | verdict.departures)
    if private and not is_trial and not pay(session, challenge, now):
        if terms.kind.has_duels and not (verdict.entered or verdict.departures):
            published = [each for each in ids if each not in private]
            _conclude_without_private(session, challenge, private, ranker(published), now)
            return True
        if not pay(session, challenge, now, as_entry=True):
            session.execute(delete(Match).where(Match.job_id == job.id))
            fail(session, challenge, NO_ENTRIES_LEFT)
            return True
    if verdict.is_held_to_share:
        notes.append(SHARE_NOTE)
    if not is_trial:
        _apply_verdict(session, hill, challenge, verdict, scorecard, now)
        if isinstance(ranker, TotalsRanker):
            store_totals(session, hill, ranker.packed())
    outcome = {name: getattr(verdict, name) for name in ("rank", "score", "entered", "departures")}
    conclude(session, challenge, Status.DONE, now, note=_sentences(notes), **outcome)
    return True


def _challenger(session: Session, challenge: Challenge) -> Contender | None:
    if (warrior := challenge.warrior) is None:
        return None
    is_evolved = warrior.origin is Origin.EVOLVED
    is_from_own_evolver = is_evolved and is_evolver(session, warrior.account_id)
    sender, is_reentry = sender_in(warrior.submitter), challenge.submitter == OPERATOR
    return Contender(warrior.id, 0, is_evolved, is_from_own_evolver, sender, is_reentry)


def _conclude_without_private(
    session: Session, challenge: Challenge, private: set[int], table: Sequence[TableRow], now: datetime
) -> None:
    """Turn a challenger away, and keep no result that involves these warriors. `table` is without them."""
    assert challenge.warrior
    session.execute(delete(Match).where(Match.job_id == challenge.job_id, Match.second_id.in_(private)))
    place = [row.warrior_id for row in table].index(challenge.warrior.id)
    update_now(session, challenge.warrior, state=State.TURNED_AWAY)
    note = _sentences([f"today's tries are used up, so {left_out_note(len(private))}"])
    conclude(session, challenge, Status.DONE, now, note=note, rank=place + 1, score=table[place].score)


def _sentences(notes: Sequence[str]) -> str | None:
    return " ".join(f"{note[0].upper()}{note[1:]}." for note in notes) or None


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
        unaged, king = [*beaten, *verdict.spared], verdict.table[0].warrior_id
        session.connection().execute(INCREASE_AGES, {"hill": hill.id, "unaged": unaged, "king": king})
    remove_residents(session, hill, verdict.departures, now)
    assert challenge.number is not None
    snapshots.record(session, hill, challenge.number, verdict.table, verdict.ages, now)
    if warrior and verdict.entered:
        reign = int(verdict.counts_for_age and verdict.rank == 1)
        update_now(session, warrior, state=State.RESIDENT, age=1, first_serial=hill.last_serial, reign=reign)
        resident = {"warrior_id": warrior.id, "hill_id": hill.id, "scorecard": scorecard}
        session.connection().execute(ADD_RESIDENT, resident)
