"""Store the latest reports of the server's own evolver, and the operator's controls for its world."""

from datetime import datetime, timedelta
from typing import Any

from pydantic import BaseModel
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from hill.reports.evolver import Controls, Levels, Progress, ShownProgress, ShownWorld
from hill.storage.models import Hill, ServerValue
from hill.storage.server_values import set_server_value

SILENCE = timedelta(minutes=3)  # a resting evolver still reports once a minute
PROGRESS, WORLD, CONTROLS = "evolver progress 1", "evolver world 1", "evolver controls 1"
"""Each name ends in its format's version."""


def store_progress(session: Session, progress: Progress, now: datetime) -> None:
    _store(session, PROGRESS, ShownProgress(**dict(progress), reported_at=now))
    if not progress.world:
        session.execute(delete(ServerValue).where(ServerValue.name == WORLD))


def latest_progress(session: Session, now: datetime) -> ShownProgress | None:
    """The evolver's last report, without the hills that have been deleted since."""
    if not (stored := session.get(ServerValue, PROGRESS)):
        return None
    shown = ShownProgress.model_validate_json(stored.value)
    keys = set(session.scalars(select(Hill.key)))
    shown.hills = [hill for hill in shown.hills if hill.key in keys]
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
