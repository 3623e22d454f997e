"""Count each warrior's best rank and time as king from its hill's snapshots. Start at count_records()."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from typing import Any

import numpy as np
from sqlalchemy import bindparam, func, select, update
from sqlalchemy.orm import Session

from hill.koth.hills import EXISTS, lock_hill
from hill.reports.names import id_among
from hill.storage.database import Database
from hill.storage.models import Hill, RecordsMark, Snapshot, Warrior
from hill.storage.snapshots import unpack_ids

SNAPSHOTS_PER_WRITE = 200

HILLS_WITH_WORK = (
    select(Hill.id)
    .outerjoin(RecordsMark)
    .where(EXISTS, Hill.last_serial > func.coalesce(RecordsMark.serial, 0))
)
SET_BEST_RANK = update(Warrior).where(Warrior.id == bindparam("warrior"))
ADD_KING_SECONDS = SET_BEST_RANK.values(king_seconds=Warrior.king_seconds + bindparam("seconds"))


def count_records(database: Database, _now: datetime) -> int:
    """Count some new snapshots of each hill. Each is counted once, as the mark moves in the same write."""
    with database.read() as session:
        hill_ids = session.scalars(HILLS_WITH_WORK).all()
    for hill_id in hill_ids:
        with database.write(redoable=True) as session:
            lock_hill(session, hill_id)
            mark = session.get(RecordsMark, hill_id) or RecordsMark(hill_id=hill_id, serial=0)
            snapshots = session.execute(
                select(Snapshot.serial, Snapshot.created_at, Snapshot.warrior_ids)
                .where(Snapshot.hill_id == hill_id, Snapshot.serial >= mark.serial)
                .order_by(Snapshot.serial)
                .limit(SNAPSHOTS_PER_WRITE)
            ).all()
            _improve_best_ranks(session, snapshots)
            _add_times_as_king(session, snapshots)
            mark.serial = snapshots[-1].serial
            session.add(mark)
    return len(hill_ids)


def _improve_best_ranks(session: Session, snapshots: Sequence[Any]) -> None:
    orders = [unpack_ids(each.warrior_ids) for each in snapshots]
    ids, warrior_of_row = np.unique(np.concatenate(orders), return_inverse=True)
    ranks = np.full(len(ids), len(ids))
    np.minimum.at(ranks, warrior_of_row, np.concatenate([np.arange(len(each)) + 1 for each in orders]))
    best = dict(zip(ids.tolist(), ranks.tolist(), strict=True))
    improved = [
        {"warrior": warrior_id, "best_rank": best[warrior_id]}
        for warrior_id, stored in session.execute(select(Warrior.id, Warrior.best_rank).where(id_among(best)))
        if stored is None or best[warrior_id] < stored
    ]
    if improved:
        session.connection().execute(SET_BEST_RANK, improved)


def _add_times_as_king(session: Session, snapshots: Sequence[Any]) -> None:
    seconds = defaultdict[int, float](float)
    for earlier, later in pairwise(snapshots):
        # hill.koth.retention leaves gaps, and who was king in one is no longer known.
        if earlier.warrior_ids and later.serial == earlier.serial + 1:
            king = int(unpack_ids(earlier.warrior_ids)[0])
            seconds[king] += max((later.created_at - earlier.created_at).total_seconds(), 0)
    if rows := [{"warrior": king, "seconds": each} for king, each in seconds.items()]:
        session.connection().execute(ADD_KING_SECONDS, rows)
