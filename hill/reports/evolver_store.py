"""Store the latest reports of the server's own evolver, and the operator's controls for its world."""

from datetime import datetime, timedelta
from typing import Any

from pydantic import BaseModel
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from hill.accounts.evolver import IS_FROM_OWN_EVOLVER
from hill.errors import Agreement, ConflictError, require_agreement
from hill.reports.evolver import Controls, Levels, Progress, ShownProgress, ShownWorld
from hill.storage.models import Hill, Origin, ServerValue, Warrior
from hill.storage.server_values import set_server_value

SILENCE = timedelta(minutes=3)  # a resting evolver still reports once a minute
WORLD_SILENCE = timedelta(seconds=20)  # a world reports every two seconds, even while it is paused
USUAL_LEVELS: Levels = {"food": 0.5, "oxygen": 1, "nutrients": 1}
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
    hills = {hill.key: hill for hill in session.scalars(select(Hill))}
    shown.hills = [progress for progress in shown.hills if progress.key in hills]
    warrior_ids = _own_warriors(session, {sent.name for progress in shown.hills for sent in progress.sent})
    for progress in shown.hills:
        hill = hills[progress.key]
        progress.is_melee = not hill.terms.kind.has_duels
        for sent in progress.sent:
            sent.warrior_id = warrior_ids.get((hill.id, sent.name))
    shown.is_live = now - shown.reported_at < SILENCE
    return shown


def _own_warriors(session: Session, names: set[str]) -> dict[tuple[int, str], int]:
    """The latest id of each warrior that the evolver has had on a hill, by the hill's id and its name."""
    rows = session.execute(
        select(Warrior.hill_id, Warrior.name, Warrior.id)
        .where(IS_FROM_OWN_EVOLVER, Warrior.origin == Origin.EVOLVED)
        .where(Warrior.name.in_(names), Warrior.first_serial.is_not(None))
        .order_by(Warrior.id)
    )
    return {(hill_id, name): warrior_id for hill_id, name, warrior_id in rows}


def store_world(session: Session, world: dict[str, Any], now: datetime) -> None:
    before = latest_world(session, now)
    if before and before.world.get("seed") != world.get("seed"):
        controls = before.controls
        if controls.seed_to_replace is None:  # the levels were meant for a world that has died out
            controls.levels, controls.level_serials = {}, {}
        controls.seed_to_replace = None
        _store(session, CONTROLS, controls)
    _store(session, WORLD, ShownWorld(world=world, reported_at=now))


def latest_world(session: Session, now: datetime) -> ShownWorld | None:
    if not (stored := session.get(ServerValue, WORLD)):
        return None
    shown = ShownWorld.model_validate_json(stored.value)
    shown.controls, shown.is_live = controls_of(session), now - shown.reported_at < WORLD_SILENCE
    return shown


def controls_of(session: Session) -> Controls:
    stored = session.get(ServerValue, CONTROLS)
    return Controls.model_validate_json(stored.value) if stored else Controls()


def pause(session: Session, is_paused: bool) -> None:
    _store(session, CONTROLS, controls_of(session).model_copy(update={"paused": is_paused}))


def set_levels(session: Session, levels: Levels, now: datetime, agreed: Agreement) -> None:
    """Levels that were set earlier still reach the world."""
    shown = _present_world(session, now)
    if low := [f"{name} at {level:g}" for name, level in levels.items() if level < USUAL_LEVELS[name]]:
        risk = f"With {' and '.join(low)}, world {shown.world.get('seed')} may die out."
        require_agreement(
            [f"{risk} Its creatures and their ancestry are then lost, and a new world begins."], agreed
        )
    controls = shown.controls
    controls.serial += 1
    controls.levels |= levels
    controls.level_serials = {
        name: controls.level_serials.get(name, controls.serial - 1) for name in controls.levels
    }
    controls.level_serials |= dict.fromkeys(levels, controls.serial)
    _store(session, CONTROLS, controls)


def start_new_world(session: Session, now: datetime, agreed: Agreement) -> None:
    shown = _present_world(session, now)
    seed, controls = shown.world.get("seed"), shown.controls
    loss = f"World {seed} ends. Its creatures and their ancestry are lost. Those on a hill stay there."
    require_agreement([loss], agreed)
    _store(
        session, CONTROLS, Controls(paused=controls.paused, serial=controls.serial + 1, seed_to_replace=seed)
    )


def _present_world(session: Session, now: datetime) -> ShownWorld:
    if shown := latest_world(session, now):
        return shown
    raise ConflictError("This server's evolver runs no world.")


def _store(session: Session, name: str, value: BaseModel) -> None:
    set_server_value(session, name, value.model_dump_json())
