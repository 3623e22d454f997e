"""A hill's table, now or after any past challenge. Start at standings_of()."""

import math
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from hill.errors import NotFoundError
from hill.koth.retention import standings_were_deleted
from hill.reports.base import Documented
from hill.reports.matches import melee_behind
from hill.reports.names import Named, names_of
from hill.rules.terms import Terms
from hill.storage.models import Hill, Snapshot
from hill.storage.snapshots import unpack_figures, unpack_ids


class Standing(Named):
    rank: int
    score: float
    wins: float
    losses: float
    ties: float
    """Wins, losses and ties are percentages of all rounds."""
    margin: float | None
    """The score's sampling error at 95%, or None where nothing is sampled."""
    age: int


class HillSummary(Documented):
    key: str
    title: str
    description: str
    terms: Terms
    population: int
    is_paused: bool
    is_archived: bool
    takes_evolved: bool
    max_per_submitter: int | None
    evolved_places: int
    """How many of its places evolved warriors may hold after the next challenge."""


class Standings(HillSummary):
    number: int
    """The challenge after which these are the standings."""
    changed_at: datetime | None
    melee_id: int | None
    """On a melee hill, the match that these scores come from."""
    standings: list[Standing]


def summary_of(hill: Hill) -> HillSummary:
    columns = {name: getattr(hill, name) for name in HillSummary.model_fields if name != "evolved_places"}
    return HillSummary(**columns, evolved_places=hill.terms.evolved_places(hill.population + 1))


def standings_of(
    session: Session, hill: Hill, *, after: int | None = None, offset: int = 0, limit: int | None = None
) -> Standings:
    """A page of the standings: the present ones, or those after the challenge numbered `after`."""
    if after is not None and not 0 <= after <= hill.last_number:
        raise NotFoundError(f"The hill {hill.key} has had no challenge {after}.")
    so_far = Snapshot.hill_id == hill.id, Snapshot.number <= (hill.last_number if after is None else after)
    snapshot = session.scalar(select(Snapshot).where(*so_far).order_by(Snapshot.number.desc()).limit(1))
    if after is not None and standings_were_deleted(session, hill, after, snapshot):
        raise NotFoundError(
            f"The standings after challenge {after} are no longer kept: only evolved warriors came and went."
        )
    terms = snapshot.terms if snapshot and after is not None else hill.terms
    population = len(unpack_ids(snapshot.warrior_ids)) if snapshot else 0
    return Standings(
        **dict(summary_of(hill).model_copy(update={"terms": terms, "population": population})),
        number=after if after is not None else snapshot.number if snapshot else 0,
        changed_at=snapshot.created_at if snapshot else None,
        melee_id=melee_behind(session, snapshot),
        standings=_rows(session, snapshot, offset, limit) if snapshot else [],
    )


def _rows(session: Session, snapshot: Snapshot, offset: int, limit: int | None) -> list[Standing]:
    ids = unpack_ids(snapshot.warrior_ids)[offset:][:limit].tolist()
    figures = unpack_figures(snapshot.figures)[offset:][:limit].tolist()
    names = names_of(session, ids)
    rows = []
    for rank, (warrior_id, row) in enumerate(zip(ids, figures, strict=True), start=offset + 1):
        score, wins, losses, ties, margin, age = row
        shares = {"wins": round(wins, 3), "losses": round(losses, 3), "ties": round(ties, 3)}
        margin = math.ceil(margin * 1000) / 1000 or None
        rows.append(Standing(**names[warrior_id], **shares, rank=rank, score=score, margin=margin, age=age))
    return rows
