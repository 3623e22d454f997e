"""Who leads each hill."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from hill.models import Hill, Snapshot
from hill.snapshots import unpack_ids
from hill.views.history import IS_LATEST
from hill.views.names import Named, names_of


def kings(session: Session) -> dict[str, Named]:
    """By the key of each public hill that has a warrior."""
    latest = select(Hill.key, Snapshot.warrior_ids).join(Snapshot, IS_LATEST).where(Hill.is_public)
    leaders = {key: int(unpack_ids(order)[0]) for key, order in session.execute(latest) if order}
    names = names_of(session, list(leaders.values()))
    return {key: Named(**names[leader]) for key, leader in leaders.items()}
