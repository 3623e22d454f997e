"""Replay every hill's history from its stored matches, and compare. Start at verify_hill()."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from sqlalchemy import and_, exists, select
from sqlalchemy.orm import Session

from hill.evolving import IS_HOUSE
from hill.forgetting import BY_EVOLVER
from hill.judging import Fought, as_duels, as_melee, fought_in
from hill.models import (
    Challenge,
    Hill,
    Kind,
    Match,
    Origin,
    Priority,
    Resident,
    Snapshot,
    State,
    Status,
    Warrior,
)
from hill.ranking import Member, Verdict, decide
from hill.scheduling import pairings_for
from hill.scoring import DUEL, Duels, Row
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
        select(Snapshot, Challenge, Warrior.origin, IS_HOUSE)
        .join(Challenge, its_challenge)
        .outerjoin(Warrior, Warrior.id == Challenge.warrior_id)
        .where(Snapshot.hill_id == hill.id, Challenge.status == Status.DONE)
        .order_by(Snapshot.serial)
        .execution_options(yield_per=100)
    )
    last_serial = 0
    for snapshot, challenge, origin, is_house in steps:
        is_evolved = origin is Origin.EVOLVED
        challenger = Member(challenge.warrior_id, 0, is_evolved, is_house) if challenge.warrior_id else None
        if snapshot.serial == last_serial + 1:
            problem = _replay_step(session, replay, snapshot, challenge, challenger)
        else:
            problem = _resume_after_gap(session, replay, snapshot, challenge)
        last_serial = snapshot.serial
        if problem:
            yield f"challenge {challenge.number}: {problem}"
            return  # everything after it rests on it
    if last_serial != hill.last_serial:
        yield f"its history ends after {last_serial} standings instead of {hill.last_serial}"
    entries = Challenge.hill_id == hill.id, Challenge.kind == Kind.CHALLENGE, Challenge.entered, ~BY_EVOLVER
    if number := session.scalar(select(Challenge.number).where(*entries, ~exists().where(its_challenge))):
        yield f"challenge {number}: its standings are missing"
    yield from _check_present(session, hill, replay)


def _replay_step(
    session: Session, replay: Replay, snapshot: Snapshot, challenge: Challenge, challenger: Member | None
) -> str | None:
    terms = snapshot.terms
    residents = [member for member in replay.members.values() if member.id not in challenge.kills]
    matches = fought_in(session, challenge.job_id) if challenge.job_id else []
    needed = pairings_for(terms, challenge, [member.id for member in residents])
    if sorted(match.entrants for match in matches) != sorted(tuple(each.entrants) for each in needed):
        return f"its {len(matches)} stored matches are not the {len(needed)} that it needed"
    if _has_wrong_rounds(session, terms, challenge):
        return f"one of its matches does not add up to {terms.rounds} rounds"

    members = {member.id: member for member in (*residents, challenger) if member}
    if challenger:
        replay.scorecards[challenger.id] = _scorecard(terms, matches)
    duels = np.frombuffer(b"".join(replay.scorecards[each] for each in members), DUEL)
    results = as_melee(terms, matches) if terms.melee else Duels(terms, list(members), duels)
    verdict = decide(terms, residents, challenger, results, has_killed=len(residents) < len(replay.members))
    staying = {row.warrior_id for row in verdict.table}
    replay.members = {
        each: member._replace(age=verdict.ages[each]) for each, member in members.items() if each in staying
    }
    replay.scorecards = {each: replay.scorecards[each] for each in staying}
    return _difference(snapshot, challenge, verdict)


def _resume_after_gap(
    session: Session, replay: Replay, snapshot: Snapshot, challenge: Challenge
) -> str | None:
    """After what hill.forgetting deleted, take the residents and their ages as stored, and check the rest."""
    if challenge.priority != Priority.EVOLVER:
        return "the standings before it are missing"
    terms, ids = snapshot.terms, unpack_ids(snapshot.warrior_ids).tolist()
    ages = dict(zip(ids, unpack_figures(snapshot.figures)["age"].tolist(), strict=True))
    residents = session.execute(
        select(Warrior.id, Warrior.origin, IS_HOUSE.label("is_house"), Challenge.job_id)
        .join_from(Warrior, Challenge)
        .where(Warrior.id.in_(ids))
        .order_by(Warrior.first_serial)
    ).all()
    replay.members = {
        each.id: Member(each.id, ages[each.id], each.origin is Origin.EVOLVED, each.is_house)
        for each in residents
    }
    replay.scorecards = {
        each.id: replay.scorecards.get(each.id) or _scorecard(terms, fought_in(session, each.job_id))
        for each in residents
    }
    if len(residents) != len(ids):
        return "some of its warriors are missing"
    if terms.melee:  # its match went with the forgotten warrior that fought in it
        return None
    duels = np.frombuffer(b"".join(replay.scorecards.values()), DUEL)
    table = Duels(terms, list(replay.members), duels).table(list(replay.members))
    return _table_difference(snapshot, table, ages)


def _scorecard(terms: Terms, matches: Sequence[Fought]) -> bytes:
    return b"" if terms.melee else as_duels(matches).tobytes()


def _has_wrong_rounds(session: Session, terms: Terms, challenge: Challenge) -> bool:
    wrong = Match.job_id == challenge.job_id, Match.wins + Match.ties + Match.losses != terms.rounds
    return session.scalar(select(Match.id).where(*wrong).limit(1)) is not None


def _difference(snapshot: Snapshot, challenge: Challenge, verdict: Verdict) -> str | None:
    if problem := _table_difference(snapshot, verdict.table, verdict.ages):
        return problem
    if (challenge.rank, challenge.entered) != (verdict.rank, verdict.entered):
        return "the matches give the challenger another rank"
    return None


def _table_difference(snapshot: Snapshot, table: Sequence[Row], ages: Mapping[int, int]) -> str | None:
    if unpack_ids(snapshot.warrior_ids).tolist() != [row.warrior_id for row in table]:
        return "the matches rank the warriors differently"
    stored, expected = unpack_figures(snapshot.figures), pack_figures(table, ages)
    for column in FIGURES.names or ():
        # Another machine may round the last digit differently.
        if not np.allclose(stored[column], expected[column], rtol=1e-9 if column == "score" else 1e-6):
            return f"the matches give another column of {column}"
    return None


def _check_present(session: Session, hill: Hill, replay: Replay) -> Iterator[str]:
    on_hill = Warrior.hill_id == hill.id, Warrior.state == State.RESIDENT
    ages = {row.id: row.age for row in session.execute(select(Warrior.id, Warrior.age).where(*on_hill))}
    if ages != {member.id: member.age for member in replay.members.values()}:
        yield "its residents, or their ages, are not those that its history gives"
    residents = session.scalars(select(Resident).where(Resident.hill_id == hill.id))
    stored = {each.warrior_id: each.scorecard for each in residents}
    if _among_themselves(stored) != _among_themselves(replay.scorecards):
        yield "its residents' scorecards differ from their matches"


def _among_themselves(scorecards: Mapping[int, bytes]) -> dict[int, bytes]:
    """Only the matches that count now, in a fixed order."""
    present, counted = np.array(list(scorecards)), {}
    for warrior_id, scorecard in scorecards.items():
        duels = np.frombuffer(scorecard, DUEL)
        duels = duels[np.isin(duels["second"], present)]
        counted[warrior_id] = duels[duels["second"].argsort()].tobytes()
    return counted
