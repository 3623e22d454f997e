"""Published warriors' styles, and a hill's mix of them over time. Start at style_mixes()."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

import mars
from hill.reports.base import Documented
from hill.reports.following.timeline import sampled_orders
from hill.reports.names import id_among
from hill.storage.models import Hill, Warrior


class StyleMix(Documented):
    number: int
    """The challenge after which the hill had this mix."""
    at: datetime
    styles: dict[str, int]
    """How many of its published warriors had each style."""
    not_shown: int
    """The others: private, partly hidden or erased, or too new to have been looked at."""


def shown_styles(session: Session, warrior_ids: Iterable[int]) -> dict[int, str]:
    """The styles of those that are published whole."""
    rows = session.execute(select(Warrior.id, Warrior.style).where(id_among(warrior_ids), Warrior.is_open))
    return {warrior_id: style for warrior_id, style in rows if style}


def style_mixes(session: Session, hill: Hill) -> list[StyleMix]:
    """Oldest first. No count is stored, so an erased warrior's style leaves the past too."""
    orders = sampled_orders(session, hill)
    styles = shown_styles(session, {each for order in orders for each in order.warrior_ids})
    mixes = []
    for number, at, warrior_ids in orders:
        counts = Counter(map(styles.get, warrior_ids))
        shown = {style: counts[style] for style in mars.STYLES}
        mixes.append(StyleMix(number=number, at=at, styles=shown, not_shown=counts[None]))
    return mixes
