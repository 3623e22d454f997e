"""Replay every hill's history from its stored matches, and compare. Start at verify_hill()."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from sqlalchemy import and_, exists, not_, select
from sqlalchemy.orm import Session

from hill.koth.contenders import CONTENDER_COLUMNS, contender_from
from hill.koth.import_judge import arrivals_of
from hill.koth.steps import results_of_job
from hill.koth.stored_duels import duels_between
from hill.rules.importing import by_first_entrant, decide_import, play_melees
from hill.rules.kinds import MatchResult, Ranker
from hill.rules.kinds.duels import duels_against
from hill.rules.scoring import TableRow
from hill.rules.states import State
from hill.rules.terms import Terms
from hill.rules.totals import TotalsRanker, suits_totals
from hill.rules.verdict import Contender, Verdict, decide
from hill.storage.models import Challenge, Hill, Kind, Match, Resident, Snapshot, Status, Warrior
from hill.storage.snapshots import pack_figures, unpack_figures, unpack_ids

AUDITED_COLUMNS = ("score", "wins", "losses", "ties", "age")  # the margin is an estimate that decides nothing


@dataclass
class RebuiltHill:
    """A hill as its matches say that it should be."""

    contenders: dict[int, Contender] = field(default_factory=dict)
    scorecards: dict[int, bytes] = field(default_factory=dict)
    totals: bytes = b""
    last_sender: str | None = None
    """As hill.koth.contenders.last_sender_of() gives it."""

    def apply(self, verdict: Verdict, contenders: Iterable[Contender]) -> None:
        """Keep those of the contenders, given oldest first, that the verdict lets stay."""
        staying = {row.warrior_id for row in verdict.table}
        self.contenders = {
            each.id: each._replace(age=verdict.ages[each.id]) for each in contenders if each.id in staying
        }
        self.scorecards = {each: self.scorecards[each] for each in staying}


def verify_hill(session: Session, hill: Hill) -> Iterator[str]:
    """Each way in which the stored standings, past or present, differ from what the matches give."""
    rebuilt = RebuiltHill()
    its_challenge = and_(Challenge.hill_id == Snapshot.hill_id, Challenge.number == Snapshot.number)
    steps = session.execute(
        select(*CONTENDER_COLUMNS, Snapshot, Challenge)
        .select_from(Snapshot)
        .join(Challenge, its_challenge)
        .outerjoin(Warrior, Warrior.id == Challenge.warrior_id)
        .where(Snapshot.hill_id == hill.id, Challenge.status == Status.DONE)
        .order_by(Snapshot.serial)
        .execution_options(yield_per=100)
    )
    last_serial, last_standings = 0, (b"", b"")
    for step in steps:
        snapshot, challenge = step.Snapshot, step.Challenge
        challenger = contender_from(step, 0) if challenge.warrior_id else None
        standings = snapshot.warrior_ids, snapshot.figures
        if _keeps_last_melee(snapshot, challenge):
            problem = None if standings == last_standings else "it fought no melee, yet the standings changed"
        elif snapshot.serial == last_serial + 1 and challenge.kind is Kind.IMPORT:
            problem = _replay_import(session, rebuilt, snapshot, challenge)
        elif snapshot.serial == last_serial + 1:
            problem = _replay_step(session, rebuilt, snapshot, challenge, challenger)
        else:
            problem = _resume_after_gap(session, rebuilt, snapshot, challenge)
        last_serial, last_standings = snapshot.serial, standings
        if problem:
            yield f"challenge {challenge.number}: {problem}"
            return  # everything after it rests on it
    if last_serial != hill.last_serial:
        yield f"its history ends after {last_serial} standings instead of {hill.last_serial}"
    entries = Challenge.hill_id == hill.id, Challenge.kind == Kind.CHALLENGE, Challenge.entered
    missing = not_(Challenge.is_by_evolver), ~exists().where(its_challenge)
    if number := session.scalar(select(Challenge.number).where(*entries, *missing)):
        yield f"challenge {number}: its standings are missing"
    yield from _check_present(session, hill, rebuilt)


def _keeps_last_melee(snapshot: Snapshot, challenge: Challenge) -> bool:
    """Whether this is a change of terms that a migration recorded on a melee hill. It could fight nothing."""
    is_by_migration = challenge.kind is Kind.NEW_TERMS and challenge.job_id is None and not challenge.kills
    return is_by_migration and not snapshot.terms.kind.has_duels


def _replay_step(
    session: Session,
    rebuilt: RebuiltHill,
    snapshot: Snapshot,
    challenge: Challenge,
    challenger: Contender | None,
) -> str | None:
    terms = snapshot.terms
    residents = [
        contender for contender in rebuilt.contenders.values() if contender.id not in challenge.kills
    ]
    matches = results_of_job(session, challenge.job_id) if challenge.job_id else []
    needed = terms.kind.matches(challenge.warrior_id, [contender.id for contender in residents])
    if sorted(match.entrants for match in matches) != sorted(needed):
        return f"its {len(matches)} stored matches are not the {len(needed)} that it needed"
    if _has_wrong_rounds(session, terms, [challenge.job_id]):
        return f"one of its matches does not add up to {terms.rounds} rounds"

    contenders = {contender.id: contender for contender in (*residents, challenger) if contender}
    if challenger:
        rebuilt.scorecards[challenger.id] = terms.kind.scorecard(matches)
    ranker: Ranker
    if suits_totals(terms, len(residents)):
        own = rebuilt.scorecards[challenger.id] if challenger else b""
        scorecards = [rebuilt.scorecards[each.id] for each in residents]
        ranker = TotalsRanker(terms, rebuilt.totals, own, lambda: scorecards, partial(duels_between, session))
    else:
        ranker = terms.kind.ranker(
            list(contenders), [rebuilt.scorecards[each] for each in contenders], matches
        )
    has_killed = len(residents) < len(rebuilt.contenders)
    verdict = decide(terms, residents, challenger, ranker, has_killed, rebuilt.last_sender)
    if challenger and verdict.entered and not challenger.is_evolved:
        rebuilt.last_sender = challenger.sender
    rebuilt.apply(verdict, contenders.values())
    rebuilt.totals = ranker.packed() if isinstance(ranker, TotalsRanker) else b""
    return _difference(snapshot, challenge, verdict)


def _replay_import(session: Session, rebuilt: RebuiltHill, snapshot: Snapshot, step: Challenge) -> str | None:
    assert step.job_id
    terms, arrivals = snapshot.terms, arrivals_of(session, step, Status.DONE)
    job_ids = [step.job_id, *(each.job_id for each in arrivals)]
    if _has_wrong_rounds(session, terms, job_ids):
        return f"one of its matches does not add up to {terms.rounds} rounds"
    everyone = [
        *rebuilt.contenders.values(),
        *(Contender(each.warrior_id, each.age, False) for each in arrivals),
    ]
    ids, final = [each.id for each in everyone], list[MatchResult]()
    if terms.kind.has_duels:
        late = by_first_entrant(results_of_job(session, job_ids[0]))
        for place, arrival in enumerate(arrivals, len(rebuilt.contenders)):
            needed = set(terms.kind.matches(arrival.warrior_id, ids[:place]))
            stored = [*results_of_job(session, arrival.job_id), *late[arrival.warrior_id]]
            matches = [each for each in stored if each.entrants in needed]  # some opponents had left by then
            if sorted(each.entrants for each in matches) != sorted(needed):
                return f"warrior {arrival.warrior_id} has {len(matches)} matches instead of {len(needed)}"
            rebuilt.scorecards[arrival.warrior_id] = terms.kind.scorecard(matches)
    else:
        melees = [match for job_id in job_ids for match in results_of_job(session, job_id)]
        _, entrants, missing, final = play_melees(terms, ids, melees)
        if missing:
            return "one of its melees is missing"
        everyone = [each for each in everyone if each.id in entrants]
        rebuilt.scorecards = dict.fromkeys(entrants, b"")
    verdict = decide_import(terms, everyone, rebuilt.scorecards.values(), final).verdict
    rebuilt.apply(verdict, everyone)
    return _table_difference(snapshot, verdict.table, verdict.ages)


def _resume_after_gap(
    session: Session, rebuilt: RebuiltHill, snapshot: Snapshot, challenge: Challenge
) -> str | None:
    """After a gap that retention left, take the residents and their ages as stored, and check the rest."""
    if not challenge.is_by_evolver:
        return "the standings before it are missing"
    terms, ids = snapshot.terms, unpack_ids(snapshot.warrior_ids).tolist()
    ages = dict(zip(ids, unpack_figures(snapshot.figures)["age"].tolist(), strict=True))
    residents = session.execute(
        select(*CONTENDER_COLUMNS, Warrior.id, Challenge.job_id)
        .join_from(Warrior, Challenge)
        .where(Warrior.id.in_(ids))
        .order_by(Warrior.first_serial, Warrior.id)
    ).all()
    rebuilt.contenders = {each.id: contender_from(each, ages[each.id]) for each in residents}
    rebuilt.scorecards = {
        each.id: rebuilt.scorecards.get(each.id) or terms.kind.scorecard(results_of_job(session, each.job_id))
        for each in residents
    }
    if len(residents) != len(ids):
        return "some of its warriors are missing"
    if not terms.kind.has_duels:  # its melee was deleted with the evolved warrior that fought in it
        return None
    table = terms.kind.ranker(ids, rebuilt.scorecards.values(), [])(list(rebuilt.contenders))
    return _table_difference(snapshot, table, ages)


def _has_wrong_rounds(session: Session, terms: Terms, job_ids: Sequence[int | None]) -> bool:
    wrong = Match.job_id.in_(job_ids), Match.wins + Match.ties + Match.losses != terms.rounds
    return session.scalar(select(Match.id).where(*wrong).limit(1)) is not None


def _difference(snapshot: Snapshot, challenge: Challenge, verdict: Verdict) -> str | None:
    if problem := _table_difference(snapshot, verdict.table, verdict.ages):
        return problem
    if (challenge.rank, challenge.entered) != (verdict.rank, verdict.entered):
        return "the matches give the challenger another rank"
    return None


def _table_difference(snapshot: Snapshot, table: Sequence[TableRow], ages: Mapping[int, int]) -> str | None:
    if unpack_ids(snapshot.warrior_ids).tolist() != [row.warrior_id for row in table]:
        return "the matches rank the warriors differently"
    stored, expected = unpack_figures(snapshot.figures), pack_figures(table, ages)
    for column in AUDITED_COLUMNS:
        # Another machine may round the last digit differently.
        if not np.allclose(stored[column], expected[column], rtol=1e-9 if column == "score" else 1e-6):
            return f"the matches give another column of {column}"
    return None


def _check_present(session: Session, hill: Hill, rebuilt: RebuiltHill) -> Iterator[str]:
    on_hill = Warrior.hill_id == hill.id, Warrior.state == State.RESIDENT
    ages = {row.id: row.age for row in session.execute(select(Warrior.id, Warrior.age).where(*on_hill))}
    if ages != {contender.id: contender.age for contender in rebuilt.contenders.values()}:
        yield "its residents, or their ages, are not those that its history gives"
    residents = session.scalars(select(Resident).where(Resident.hill_id == hill.id))
    stored = {each.warrior_id: each.scorecard for each in residents}
    if duels_against(stored, stored) != duels_against(rebuilt.scorecards, rebuilt.scorecards):
        yield "its residents' scorecards differ from their matches"
