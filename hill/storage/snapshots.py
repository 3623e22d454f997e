"""Store a hill's standings as one packed row, a snapshot. The last is the present one. Start at record()."""

from collections.abc import Mapping, Sequence
from datetime import datetime

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import insert
from sqlalchemy.orm import Session

from hill.rules.scoring import TableRow
from hill.storage.models import Hill, Snapshot
from hill.storage.rows import update_now

WARRIOR_ID = np.dtype("<i8")
FIGURES = np.dtype(
    [("score", "<f8"), ("wins", "<f4"), ("losses", "<f4"), ("ties", "<f4"), ("margin", "<f4"), ("age", "<i4")]
)
STORE = insert(Snapshot)


def record(
    session: Session,
    hill: Hill,
    number: int,
    table: Sequence[TableRow],
    ages: Mapping[int, int],
    now: datetime,
) -> None:
    """Make this table the standings of a locked hill."""
    update_now(session, hill, last_serial=hill.last_serial + 1, population=len(table))
    columns = {
        "hill_id": hill.id,
        "serial": hill.last_serial,
        "number": number,
        "created_at": now,
        "terms": hill.terms,
        "warrior_ids": np.array([row.warrior_id for row in table], WARRIOR_ID).tobytes(),
        "figures": pack_figures(table, ages).tobytes(),
    }
    session.connection().execute(STORE, columns)


def pack_figures(table: Sequence[TableRow], ages: Mapping[int, int]) -> NDArray[np.void]:
    return np.array([(*row[1:], ages[row.warrior_id]) for row in table], FIGURES)


def unpack_ids(warrior_ids: bytes) -> NDArray[np.int64]:
    return np.frombuffer(warrior_ids, WARRIOR_ID)


def unpack_figures(figures: bytes) -> NDArray[np.void]:
    return np.frombuffer(figures, FIGURES)


def rank_in(warrior_ids: bytes, warrior_id: int) -> int | None:
    places = np.flatnonzero(unpack_ids(warrior_ids) == warrior_id)
    return int(places[0]) + 1 if len(places) else None
