"""Add to an account the warriors that its holder sent without one. Start at adoptable()."""

from collections.abc import Collection

from sqlalchemy import select, update
from sqlalchemy.orm import Session, joinedload

from hill.accounts.ownership import Identity
from hill.errors import ForbiddenError
from hill.rules.states import State
from hill.storage.models import Warrior


def adoptable(session: Session, identity: Identity, warrior_ids: Collection[int]) -> list[Warrior]:
    """Those of these warriors that the identity holds and that are in no account, newest first."""
    free = Warrior.id.in_(warrior_ids), Warrior.account_id.is_(None), Warrior.state != State.TRIAL
    found = select(Warrior).where(*free).options(joinedload(Warrior.hill)).order_by(Warrior.id.desc())
    return [warrior for warrior in session.scalars(found) if identity.holds(warrior)]


def adopt(session: Session, identity: Identity, warrior_ids: Collection[int]) -> list[Warrior]:
    """Add the warriors to the identity's account. Their passwords and secrets go on working."""
    if identity.account_id is None:
        raise ForbiddenError("Sign in first.")
    warriors = adoptable(session, identity, warrior_ids)
    # A change of rules gives a warrior a new id. The account gets it under every id that it has had.
    ids = [warrior.id for warrior in warriors]
    while ids:
        still_free = update(Warrior).where(Warrior.id.in_(ids), Warrior.account_id.is_(None))
        session.execute(still_free.values(account_id=identity.account_id))
        successors = session.scalars(select(Warrior.successor_id).where(Warrior.id.in_(ids)))
        before = session.scalars(select(Warrior.id).where(Warrior.successor_id.in_(ids)))
        relatives = Warrior.id.in_([*filter(None, successors), *before]), Warrior.account_id.is_(None)
        ids = list(session.scalars(select(Warrior.id).where(*relatives)))
    return warriors
