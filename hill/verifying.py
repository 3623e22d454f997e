"""Replay every hill's history from its stored matches, and compare. Start at verify_hill()."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from sqlalchemy import and_, select
from sqlalchemy.orm import Session

from hill.judging import as_duels, as_melee, fought_in
from hill.models import Challenge, Hill, Match, Origin, Resident, Snapshot, State, Status, Warrior
from hill.ranking import Member, Verdict, decide
from hill.scheduling import pairings_for
from hill.scoring import DUEL, Duels
from hill.snapshots import FIGURES, pack_figures, unpack_figures, unpack_ids
from hill.terms import Terms


@dataclass
class Replay:
    """A hill as its matches say that it should be."""

    members: dict[int, Member] = field(default_factory=dict)
    scorecards: dict[int, bytes] = field(default_factory=dict)


def verify_hill(session: Session, hill: Hill) -> Iterator[str]:
    """Each way in which the stored standings, past or present, differ from what the matches give."""
    replay = Replay()
    its_challenge = and_(Challenge.hill_id == Snapshot.hill_id, Challenge.number == Snapshot.number)
    steps = session.execute(
        select(Snapshot, Challenge, Warrior.origin)
        .join(Challenge, its_challenge)
        .outerjoin(Warrior, Warrior.id == Challenge.warrior_id)
        .where(Snapshot.hill_id == hill.id, Challenge.status == Status.DONE)
        .order_by(Snapshot.serial)
        .execution_options(yield_per=100)
    )
    serials = 0
    for snapshot, challenge, origin in steps:
        serials += 1
        if problem := _replay_step(session, replay, snapshot, challenge, origin is Origin.EVOLVED):
            yield f"challenge {challenge.number}: {problem}"
            return  # everything after it rests on it
    if serials != hill.last_serial:
        yield f"its history has {serials} standings instead of {hill.last_serial}"
    yield from _check_present(session, hill, replay)


def _replay_step(
    session: Session, replay: Replay, snapshot: Snapshot, challenge: Challenge, is_evolved: bool
) -> str | None:
    terms = snapshot.terms
    residents = [member for member in replay.members.values() if member.id not in challenge.kills]
    challenger = Member(challenge.warrior_id, 0, is_evolved) if challenge.warrior_id else None
    matches = fought_in(session, challenge.job_id) if challenge.job_id else []
    needed = pairings_for(terms, challenge, [member.id for member in residents])
    if sorted(match.entrants for match in matches) != sorted(tuple(each.entrants) for each in needed):
        return f"its {len(matches)} stored matches are not the {len(needed)} that it needed"
    if _has_wrong_rounds(session, terms, challenge):
        return f"one of its matches does not add up to {terms.rounds} rounds"

    members = {member.id: member for member in (*residents, challenger) if member}
    if challenger:
        replay.scorecards[challenger.id] = b"" if terms.melee else _in_order(as_duels(matches).tobytes())
    duels = np.frombuffer(b"".join(replay.scorecards[each] for each in members), DUEL)
    results = as_melee(terms, matches) if terms.melee else Duels(terms, list(members), duels)
    verdict = decide(terms, residents, challenger, results)
    staying = {row.warrior_id for row in verdict.table}
    replay.members = {
        each: member._replace(age=verdict.ages[each]) for each, member in members.items() if each in staying
    }
    replay.scorecards = {each: replay.scorecards[each] for each in staying}
    return _difference(snapshot, challenge, verdict)


def _has_wrong_rounds(session: Session, terms: Terms, challenge: Challenge) -> bool:
    wrong = Match.job_id == challenge.job_id, Match.wins + Match.ties + Match.losses != terms.rounds
    return session.scalar(select(Match.id).where(*wrong).limit(1)) is not None


def _difference(snapshot: Snapshot, challenge: Challenge, verdict: Verdict) -> str | None:
    if unpack_ids(snapshot.warrior_ids).tolist() != [row.warrior_id for row in verdict.table]:
        return "the matches rank the warriors differently"
    stored, expected = unpack_figures(snapshot.figures), pack_figures(verdict.table, verdict.ages)
    for column in FIGURES.names or ():
        # Another machine may round the last digit differently.
        if not np.allclose(stored[column], expected[column], rtol=1e-9 if column == "score" else 1e-6):
            return f"the matches give another column of {column}"
    if (challenge.rank, challenge.entered) != (verdict.rank, verdict.entered):
        return "the matches give the challenger another rank"
    return None


def _check_present(session: Session, hill: Hill, replay: Replay) -> Iterator[str]:
    on_hill = Warrior.hill_id == hill.id, Warrior.state == State.RESIDENT
    ages = {row.id: row.age for row in session.execute(select(Warrior.id, Warrior.age).where(*on_hill))}
    if ages != {member.id: member.age for member in replay.members.values()}:
        yield "its residents, or their ages, are not those that its history gives"
    residents = session.scalars(select(Resident).where(Resident.hill_id == hill.id))
    if {each.warrior_id: _in_order(each.scorecard) for each in residents} != replay.scorecards:
        yield "its residents' scorecards differ from their matches"


def _in_order(scorecard: bytes) -> bytes:
    duels = np.frombuffer(scorecard, DUEL)
    return duels[duels["second"].argsort()].tobytes()
