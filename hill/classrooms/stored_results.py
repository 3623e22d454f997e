"""Remember a scoring's matches by what they depend on, so that a change costs only the new ones.

Start at look_up(). A match's id is a hash of its rules, rounds, programs and position.
"""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select
from sqlalchemy.orm import Session

import mars
from hill.classrooms.jobs import MatchList, drop_programs, queue_matches
from hill.rules.fighting import Tallies
from hill.storage.models import ClassJob, Classroom, Fought, Job, Match
from hill.tournaments.stages import Stage

MATCH_ID, TALLY = np.dtype("<u8"), np.dtype("<i4")


@dataclass(frozen=True, eq=False)
class StageResults:
    stage: Stage
    match_ids: NDArray[np.uint64]
    tallies: Tallies
    is_known: NDArray[np.bool_]


def look_up(session: Session, classroom: Classroom, purpose: str, stage: Stage) -> StageResults:
    digests = [warrior.digest for warrior in stage.warriors]
    sides = ([digests[seat] for seat in seats] for seats in stage.seats.tolist())
    ids = _match_ids(
        stage.rules, stage.rounds, stage.permute, zip(sides, stage.positions.tolist(), strict=True)
    )
    seats = stage.seats.shape[1]
    tallies, is_known = np.zeros((len(stage), seats, seats + 1), np.int32), np.zeros(len(stage), np.bool_)
    page = session.get(Fought, (classroom.id, purpose, stage.key))
    if page and page.match_ids and page.seats == seats:
        stored_ids = np.frombuffer(page.match_ids, MATCH_ID)
        order = stored_ids.argsort()
        rows = order.take(np.searchsorted(stored_ids, ids, sorter=order), mode="clip")
        is_known = stored_ids[rows] == ids
        tallies[is_known] = np.frombuffer(page.tallies, TALLY).reshape(-1, seats, seats + 1)[rows[is_known]]
    return StageResults(stage, ids, tallies, is_known)


def queue_missing(session: Session, classroom: Classroom, purpose: str, found: StageResults) -> None:
    """Also forgets the matches that the stage no longer has."""
    stage, known = found.stage, found.is_known
    page = Fought(classroom_id=classroom.id, purpose=purpose, batch_key=stage.key, seats=stage.seats.shape[1])
    page.match_ids, page.tallies = (
        found.match_ids[known].tobytes(),
        found.tallies[known].astype(TALLY).tobytes(),
    )
    session.merge(page)
    digests = [warrior.digest for warrior in stage.warriors]
    warriors = {digests[seat]: stage.warriors[seat] for seat in np.unique(stage.seats[~known]).tolist()}
    sides = ([digests[seat] for seat in seats] for seats in stage.seats[~known].tolist())
    matches = zip(sides, stage.positions[~known].tolist(), strict=True)
    order = MatchList(stage.key, stage.rules, stage.rounds, stage.permute, warriors, matches)
    queue_matches(session, classroom, purpose, order)


def settle_scoring(session: Session, job: Job) -> bool:
    """Move a job's results from the shared store into the ledger."""
    if (queued := session.get(ClassJob, job.id)) is None:
        return True
    page = session.get_one(Fought, (queued.classroom_id, queued.purpose, queued.batch_key))
    digest_of = dict(queued.programs)
    fought = session.scalars(select(Match).filter_by(job_id=job.id).execution_options(yield_per=5000))
    ids, tallies = [page.match_ids], [page.tallies]
    for matches in fought.partitions():
        sides = (([digest_of[each] for each in match.entrants], match.position) for match in matches)
        ids.append(_match_ids(job.rules, job.rounds, job.permute, sides).tobytes())
        tallies.append(np.array([match.tallies for match in matches], TALLY).tobytes())
    page.match_ids, page.tallies = b"".join(ids), b"".join(tallies)
    drop_programs(session, queued)
    return True


def _match_ids(
    rules: mars.Rules, rounds: int, permute: bool, matches: Iterable[tuple[Sequence[str], int]]
) -> NDArray[np.uint64]:
    terms = " ".join([*rules.pmars_options(), str(rounds), str(permute)])
    texts = (f"{terms} {position} {' '.join(digests)}" for digests, position in matches)
    hashes = (hashlib.sha256(text.encode()).digest()[: MATCH_ID.itemsize] for text in texts)
    return np.frombuffer(b"".join(hashes), MATCH_ID)
