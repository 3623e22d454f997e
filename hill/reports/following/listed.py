"""Which warriors search and players' pages list, and how."""

from collections.abc import Sequence

from sqlalchemy import and_, select
from sqlalchemy.orm import Session

from hill.koth.hills import EXISTS
from hill.reports.history import CAREER, Career, careers_in
from hill.reports.names import HAS_PLAYER
from hill.storage.models import Hill, Warrior

IS_SHOWN = and_(HAS_PLAYER, Warrior.hill_id.not_in(select(Hill.id).where(~EXISTS).correlate(None)))
IS_LISTED = and_(IS_SHOWN, Warrior.successor_id.is_(None))
"""A warrior that has been through changes of rules is listed once, as it is now."""


class Listing(Career):
    best_rank: int | None
    style: str | None
    """Only of a warrior that is published whole."""


def listings(session: Session, warrior_ids: Sequence[int]) -> list[Listing]:
    """These warriors, in this order."""
    query = CAREER.add_columns(Warrior.best_rank, Warrior.style).where(Warrior.id.in_(warrior_ids))
    found = {each.warrior_id: each for each in careers_in(session, query, Listing)}
    for each in found.values():
        each.style = (each.style or None) if each.is_open else None
    return [found[each] for each in warrior_ids]
