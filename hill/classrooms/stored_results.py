"""Keep the results of a final or ladder, so that a change costs only its new matches. Start at look_up().

Workers deliver results as rows of `match`. Each job's rows are then packed into one block, because a large
class has millions and reads them all at once. A result is found by a hash of all that it depends on.
"""

import hashlib
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from hill.classrooms.jobs import MatchList, drop_programs
from hill.errors import ConflictError
from hill.rules.fighting import Tallies
from hill.storage.database import Database
from hill.storage.models import ClassJob, Job, Match, ResultBlock, Scoring
from hill.tournaments.stages import Stage

MATCH_ID, TALLY = np.dtype("<u8"), np.dtype("<i4")
JOB_MATCHES = 2500  # queueing, packing or deleting so many holds the write lock only briefly
TILE = 50  # programs on each side of a square of the round robin that fills one job
IDS_AT_ONCE = 250  # hashed in under a millisecond
SIEVE_SIZE = 2**21  # a table that rules out most ids much faster than a search
BLOCKS_AT_ONCE = 40  # about 3 MB of duels
UNOWNED = select(ResultBlock.id).where(ResultBlock.results_key.not_in(select(Scoring.results_key)))


@dataclass(frozen=True, eq=False)
class StageResults:
    """What is stored of a stage."""

    stage: Stage
    tallies: Tallies
    is_known: NDArray[np.bool_]
    stale_blocks: list[tuple[int, NDArray[np.bool_]]]
    """The id of each block of which under half is still needed, and which of its matches are."""

    def missing(self) -> Iterator[MatchList]:
        """The unknown matches, a job at a time, ordered so that each job needs few programs."""
        stage, unknown = self.stage, np.flatnonzero(~self.is_known)
        unknown = unknown[np.lexsort(stage.seats[unknown, :2].T // TILE)]
        digests = np.array([warrior.digest for warrior in stage.warriors], object)
        for start in range(0, len(unknown), JOB_MATCHES):
            chosen = unknown[start : start + JOB_MATCHES]
            seats = stage.seats[chosen]
            warriors = {digests[seat]: stage.warriors[seat] for seat in np.unique(seats).tolist()}
            matches = list(zip(digests[seats].tolist(), stage.positions[chosen].tolist(), strict=True))
            yield MatchList(stage.key, stage.rules, stage.rounds, stage.permute, warriors, matches)


def look_up(session: Session, scoring: Scoring, stage: Stage) -> StageResults:
    seats = stage.seats.shape[1]
    tallies, is_known = np.zeros((len(stage), seats, seats + 1), np.int32), np.zeros(len(stage), np.bool_)
    ours = select(ResultBlock).filter_by(results_key=scoring.results_key, stage_key=stage.key, seats=seats)
    if not (blocks := session.scalars(ours).all()):
        return StageResults(stage, tallies, is_known, [])
    wanted = ids_of_stage(stage)
    stored = np.frombuffer(b"".join(block.match_ids for block in blocks), MATCH_ID)
    # A search for millions of ids is several times faster when they are sorted too.
    wanted_order, stored_order = wanted.argsort(), stored.argsort()
    rows = np.empty_like(wanted_order)
    places = stored[stored_order].searchsorted(wanted[wanted_order])
    rows[wanted_order] = stored_order.take(places, mode="clip")
    is_known = stored[rows] == wanted
    packed = np.frombuffer(b"".join(block.tallies for block in blocks), TALLY)
    tallies[is_known] = packed.reshape(-1, seats, seats + 1)[rows[is_known]]
    is_needed = np.bincount(rows[is_known], minlength=len(stored)) > 0
    ends = np.cumsum([len(block.match_ids) // MATCH_ID.itemsize for block in blocks])
    parts = zip(blocks, np.split(is_needed, ends[:-1]), strict=True)
    stale = [(block.id, needed) for block, needed in parts if needed.mean() < 0.5]
    return StageResults(stage, tallies, is_known, stale)


def read_tallies(session: Session, results_key: str, stage: Stage) -> Tallies:
    """The results of some matches of a finished final. Its blocks pass through memory a few at a time."""
    seats = stage.seats.shape[1]
    wanted, place_of_match = np.unique(ids_of_stage(stage), return_inverse=True)
    tallies, is_known = np.zeros((len(wanted), seats, seats + 1), np.int32), np.zeros(len(wanted), np.bool_)
    sieve = np.zeros(SIEVE_SIZE, np.bool_)
    sieve[wanted % SIEVE_SIZE] = True
    ours = select(ResultBlock.id, ResultBlock.match_ids).filter_by(
        results_key=results_key, stage_key=stage.key, seats=seats
    )
    for block_id, match_ids in session.execute(ours.execution_options(yield_per=BLOCKS_AT_ONCE)):
        stored = np.frombuffer(match_ids, MATCH_ID)
        rows = np.flatnonzero(sieve[stored % SIEVE_SIZE])
        places = wanted.searchsorted(stored[rows]).clip(max=len(wanted) - 1)
        if (hits := wanted[places] == stored[rows]).any():
            packed = session.execute(select(ResultBlock.tallies).filter_by(id=block_id)).scalar_one()
            tallies[places[hits]] = np.frombuffer(packed, TALLY).reshape(-1, seats, seats + 1)[rows[hits]]
            is_known[places[hits]] = True
    if not is_known.all():
        raise ConflictError("The final has changed meanwhile. Try again when it has been fought.")
    return tallies[place_of_match]


def settle_scoring(session: Session, job: Job) -> bool:
    """Pack a job's results into a block. A job that has more than a block holds takes several calls."""
    if (queued := session.get(ClassJob, job.id)) is None:
        return True
    some = select(Match.id).filter_by(job_id=job.id).limit(JOB_MATCHES)
    if matches := session.scalars(delete(Match).where(Match.id.in_(some)).returning(Match)).all():
        digest_of = dict(queued.programs)
        fought = (([digest_of[each] for each in match.entrants], match.position) for match in matches)
        tallies = np.array([match.tallies for match in matches], TALLY)
        key = session.get_one(Scoring, (queued.classroom_id, queued.purpose)).results_key
        block = ResultBlock(results_key=key, stage_key=queued.stage_key, seats=tallies.shape[1])
        block.match_ids, block.tallies = _match_ids(job, fought).tobytes(), tallies.tobytes()
        session.add(block)
    if session.scalar(some.limit(1)):
        return False
    drop_programs(session, queued)
    return True


def trim_block(session: Session, block_id: int, is_needed: NDArray[np.bool_]) -> None:
    block = session.get_one(ResultBlock, block_id)
    block.match_ids, block.tallies = (
        np.frombuffer(packed, np.uint8).reshape(len(is_needed), -1)[is_needed].tobytes()
        for packed in (block.match_ids, block.tallies)
    )
    if not block.match_ids:
        session.delete(block)


def delete_unowned_blocks(session: Session) -> None:
    """Delete a few blocks of deleted classes, and of finals that are to be fought again."""
    session.execute(delete(ResultBlock).where(ResultBlock.id.in_(UNOWNED.limit(BLOCKS_AT_ONCE))))


def sweep_blocks(database: Database, now: datetime) -> None:
    with database.read() as session:
        if session.scalar(UNOWNED.limit(1)) is None:
            return
    with database.write() as session:
        delete_unowned_blocks(session)


def ids_of_stage(stage: Stage) -> NDArray[np.uint64]:
    """The hash under which each of its matches is stored."""
    digests = np.array([warrior.digest for warrior in stage.warriors], object)
    ids = np.empty(len(stage), MATCH_ID)
    for start in range(0, len(stage), IDS_AT_ONCE):
        time.sleep(0)  # or a request's thread waits 5 ms for its turn after each of its many queries
        piece = slice(start, start + IDS_AT_ONCE)
        sides = zip(*digests[stage.seats[piece].T], strict=True)
        ids[piece] = _match_ids(stage, zip(sides, stage.positions[piece].tolist(), strict=True))
    return ids


def _match_ids(played: Stage | Job, matches: Iterable[tuple[Sequence[str], int]]) -> NDArray[np.uint64]:
    terms = " ".join([*played.rules.pmars_options(), str(played.rounds), str(played.permute)])
    texts = (f"{terms} {position} {' '.join(digests)}" for digests, position in matches)
    hashes = (hashlib.sha256(text.encode()).digest()[: MATCH_ID.itemsize] for text in texts)
    return np.fromiter(hashes, f"V{MATCH_ID.itemsize}").view(MATCH_ID)
