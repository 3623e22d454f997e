"""Named values that all of a server's processes share."""

from sqlalchemy.orm import Session

from hill.storage.database import upsert
from hill.storage.models import ServerValue


def set_server_value(session: Session, name: str, value: str) -> None:
    row = upsert(session, ServerValue).values(name=name, value=value)
    session.execute(row.on_conflict_do_update(index_elements=["name"], set_={"value": row.excluded.value}))
