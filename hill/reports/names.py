"""How a warrior is named wherever it appears."""

from collections.abc import Iterable
from typing import Any

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema
from sqlalchemy import ColumnElement, and_, bindparam, select
from sqlalchemy.orm import Session

from hill.koth.admin import ERASED
from hill.reports.base import Documented
from hill.rules.states import State
from hill.storage.models import Account, Origin, Warrior


class Named(Documented):
    warrior_id: int
    name: str
    author: str
    """As the source gives it. Anyone can write any author."""
    account: str | None
    """The verified name of the account that sent it."""
    origin: Origin
    is_open: bool
    """Whether anyone may see its code and its replays."""
    has_player: SkipJsonSchema[bool] = Field(default=False, exclude=True)
    """Whether a player's page lists it. Only the site's links need that."""


HAS_PLAYER = and_(Warrior.state.not_in((State.TRIAL, State.REMOVED)), Warrior.name != ERASED)
NAMED = select(
    Warrior.id.label("warrior_id"),
    Warrior.name,
    Warrior.author,
    Account.name.label("account"),
    Warrior.origin,
    Warrior.is_open,
    HAS_PLAYER.label("has_player"),
).outerjoin_from(Warrior, Account)


def id_among(warrior_ids: Iterable[int]) -> ColumnElement[bool]:
    """Select any number of warriors. The ids go into the SQL, as databases limit a query's parameters."""
    return Warrior.id.in_(bindparam(None, list(warrior_ids), expanding=True, literal_execute=True))


def names_of(session: Session, warrior_ids: Iterable[int]) -> dict[int, dict[str, Any]]:
    """The fields of Named for each warrior, to be spread into a model that extends it."""
    rows = session.execute(NAMED.where(Warrior.id.in_(warrior_ids)))
    return {row.warrior_id: row._asdict() for row in rows}
