"""Read the results among a large hill's residents, without holding them all."""

from collections.abc import Iterable, Sequence

import numpy as np
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from hill.rules.kinds.duels import DUEL
from hill.storage.models import Match, Resident

SCORECARDS = (
    select(Resident.scorecard).where(Resident.hill_id == bindparam("hill_id")).execution_options(yield_per=50)
)
DUELS = select(Match.first_id, Match.second_id, Match.wins, Match.ties).where(
    Match.first_id.in_(bindparam("first", expanding=True)),
    Match.second_id.in_(bindparam("second", expanding=True)),
)


def scorecards_of(session: Session, hill_id: int) -> Iterable[bytes]:
    """The residents' scorecards, which are read as they are used."""
    return session.scalars(SCORECARDS, {"hill_id": hill_id})


def duels_between(session: Session, warrior_ids: Sequence[int], opponents: Sequence[int]) -> bytes:
    """The stored duels of these warriors with those, whichever came first, packed as a scorecard is."""
    rows = [
        tuple(row)
        for first, second in ((warrior_ids, opponents), (opponents, warrior_ids))
        for row in session.connection().execute(DUELS, {"first": first, "second": second}).all()
    ]
    return np.array(rows, DUEL).tobytes()
