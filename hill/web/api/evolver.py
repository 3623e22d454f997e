"""The evolver's reports. Anyone may read them, and only the server's own evolver may write."""

from apiflask import APIBlueprint
from flask import request
from flask.blueprints import BlueprintSetupState

from hill.accounts.evolver import enrol, is_evolver
from hill.errors import ForbiddenError, NotFoundError
from hill.reports import evolver_store
from hill.reports.evolver import Controls, Progress, ShownProgress, ShownWorld, WorldReport
from hill.storage.database import Database
from hill.storage.models.base import utc_now
from hill.web.context import api_identity, current_database

MAX_REPORT_BYTES = 4 * 2**20  # 200 hills, or four times a large world

blueprint = APIBlueprint("evolver_api", __name__, url_prefix="/api/evolver", tag="Evolver")


@blueprint.record_once
def _enrol_configured_token(setup: BlueprintSetupState) -> None:
    database: Database = setup.app.extensions["database"]
    if token := database.settings.evolver_token:
        with database.write() as session:
            enrol(session, token)


@blueprint.before_request
def _let_only_own_evolver_write() -> None:
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return
    account_id = api_identity().account_id
    with current_database().read() as session:
        if not is_evolver(session, account_id):
            raise ForbiddenError("Only this server's own evolver reports here.")
    request.max_content_length = MAX_REPORT_BYTES


@blueprint.get("")
@blueprint.output(ShownProgress)
def progress() -> ShownProgress:
    """The evolver's latest report on each hill."""
    with current_database().read() as session:
        if shown := evolver_store.latest_progress(session, utc_now()):
            return shown
    raise NotFoundError("No evolver has reported to this server.")


@blueprint.put("")
@blueprint.input(Progress)
@blueprint.output({}, status_code=204)
def report_progress(json_data: Progress) -> str:
    """Replace the report. It takes the evolver's token."""
    with current_database().write() as session:
        evolver_store.store_progress(session, json_data, utc_now())
    return ""


@blueprint.get("/world")
@blueprint.output(ShownWorld)
def world() -> ShownWorld:
    """The latest view of the evolver's world."""
    with current_database().read() as session:
        if shown := evolver_store.latest_world(session, utc_now()):
            return shown
    raise NotFoundError("This server's evolver runs no world.")


@blueprint.put("/world")
@blueprint.input(WorldReport)
@blueprint.output(Controls)
def report_world(json_data: WorldReport) -> Controls:
    """Replace the view, and get the operator's controls. It takes the evolver's token."""
    with current_database().write() as session:
        evolver_store.store_world(session, json_data.world, utc_now())
        return evolver_store.controls_of(session)
