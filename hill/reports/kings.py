"""Who leads each hill."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from hill.reports.history import IS_LATEST
from hill.reports.names import Named, names_of
from hill.storage.models import Hill, Snapshot
from hill.storage.snapshots import unpack_ids


def kings(session: Session) -> dict[str, Named]:
    """By the key of each hill that has a warrior."""
    latest = select(Hill.key, Snapshot.warrior_ids).join(Snapshot, IS_LATEST)
    leaders = {key: int(unpack_ids(order)[0]) for key, order in session.execute(latest) if order}
    names = names_of(session, list(leaders.values()))
    return {key: Named(**names[leader]) for key, leader in leaders.items()}
