"""Sample a hill's past standings, for charts."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import select, union
from sqlalchemy.orm import Session

from hill.storage.models import Hill, Snapshot
from hill.storage.snapshots import unpack_ids

MAX_POINTS = 40


class PastOrder(NamedTuple):
    number: int
    at: datetime
    warrior_ids: list[int]


def sampled_orders(session: Session, hill: Hill) -> list[PastOrder]:
    """Standings spread evenly over the hill's history, oldest first. The last are the present ones."""
    wanted = {1 + (hill.last_serial - 1) * step // (MAX_POINTS - 1) for step in range(MAX_POINTS)}
    serials = select(Snapshot.serial).where(Snapshot.hill_id == hill.id).order_by(Snapshot.serial).limit(1)
    # hill.koth.retention leaves gaps, so each point is the first stored snapshot from its serial on.
    stored = union(*(select(serials.where(Snapshot.serial >= each).scalar_subquery()) for each in wanted))
    rows = session.execute(
        select(Snapshot.number, Snapshot.created_at, Snapshot.warrior_ids)
        .where(Snapshot.hill_id == hill.id, Snapshot.serial.in_(session.scalars(stored).all()))
        .order_by(Snapshot.serial)
    )
    return [PastOrder(number, at, unpack_ids(ids).tolist()) for number, at, ids in rows]
