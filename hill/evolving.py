"""The server's own evolver: its account, its latest reports, and the operator's controls for its world."""

from datetime import datetime, timedelta
from typing import Any

from pydantic import BaseModel
from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from hill.accounts import EVOLVER_NAME, fold_name, set_server_value
from hill.database import upsert
from hill.hashing import hash_secret, new_secret
from hill.models import Account, ApiToken, Hill, ServerValue, Warrior
from hill.views.evolver import Controls, Levels, Progress, ShownProgress, ShownWorld

SILENCE = timedelta(minutes=3)  # a resting evolver still reports once a minute
PROGRESS, WORLD, CONTROLS = "evolver progress 1", "evolver world 1", "evolver controls 1"
"""Each name ends in its format's version."""

EVOLVER_KEY = fold_name(EVOLVER_NAME)
IS_HOUSE = exists().where(Account.id == Warrior.account_id, Account.folded_name == EVOLVER_KEY)
"""Whether a warrior is from the server's own evolver."""


def enrol(session: Session, token: str) -> None:
    """Make this the evolver's only token. Its account has no password, so nobody signs in to it."""
    new = {"name": EVOLVER_NAME, "folded_name": EVOLVER_KEY, "password_hash": "", "login_id": new_secret()}
    session.execute(upsert(session, Account).values(**new).on_conflict_do_nothing())
    account_id = session.scalars(select(Account.id).where(Account.folded_name == EVOLVER_KEY)).one()
    token_hash = hash_secret(token)
    session.execute(
        delete(ApiToken).where(ApiToken.account_id == account_id, ApiToken.token_hash != token_hash)
    )
    only = upsert(session, ApiToken).values(account_id=account_id, label="evolver", token_hash=token_hash)
    session.execute(only.on_conflict_do_nothing())


def is_evolver(session: Session, account_id: int | None) -> bool:
    account = session.get(Account, account_id) if account_id else None
    return account is not None and account.folded_name == EVOLVER_KEY


def store_progress(session: Session, progress: Progress, now: datetime) -> None:
    _store(session, PROGRESS, ShownProgress(**dict(progress), reported_at=now))
    if not progress.world:
        session.execute(delete(ServerValue).where(ServerValue.name == WORLD))


def latest_progress(session: Session, now: datetime) -> ShownProgress | None:
    """Without the hills that have been hidden or deleted since."""
    if not (stored := session.get(ServerValue, PROGRESS)):
        return None
    shown = ShownProgress.model_validate_json(stored.value)
    public = set(session.scalars(select(Hill.key).where(Hill.is_public)))
    shown.hills = [hill for hill in shown.hills if hill.key in public]
    shown.is_live = now - shown.reported_at < SILENCE
    return shown


def store_world(session: Session, world: dict[str, Any], now: datetime) -> None:
    _store(session, WORLD, ShownWorld(world=world, reported_at=now))


def latest_world(session: Session, now: datetime) -> ShownWorld | None:
    if not (stored := session.get(ServerValue, WORLD)):
        return None
    shown = ShownWorld.model_validate_json(stored.value)
    shown.controls, shown.is_live = controls_of(session), now - shown.reported_at < SILENCE
    return shown


def controls_of(session: Session) -> Controls:
    stored = session.get(ServerValue, CONTROLS)
    return Controls.model_validate_json(stored.value) if stored else Controls()


def steer(session: Session, *, paused: bool | None = None, levels: Levels | None = None) -> None:
    controls = controls_of(session)
    if paused is not None:
        controls.paused = paused
    if levels:
        controls.serial, controls.levels = controls.serial + 1, levels
    _store(session, CONTROLS, controls)


def _store(session: Session, name: str, value: BaseModel) -> None:
    set_server_value(session, name, value.model_dump_json())
