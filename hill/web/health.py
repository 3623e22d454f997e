"""The routes that monitoring tools poll: health checks and metrics."""

from secrets import compare_digest
from typing import Literal

from apiflask import APIBlueprint
from flask import Response, current_app, request
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from pydantic import BaseModel

from hill.monitoring.disk import require_room
from hill.monitoring.status import queue_status
from hill.storage.models.base import utc_now
from hill.web.context import current_database, require_operator

blueprint = APIBlueprint("health", __name__, tag="Server")


class Health(BaseModel):
    status: Literal["ok", "stuck"]
    oldest_wait_seconds: float
    """How long the oldest unfinished batch of matches has been in the queue."""


@blueprint.get("/healthz")
@blueprint.output(Health)
@blueprint.doc(responses={503: "The disk is full, or the database does not answer."})
def health() -> Health:
    """Answers 200 when the server can take a submission, even if the queue is stuck."""
    return _health()


@blueprint.get("/healthz/queue")
@blueprint.output(Health)
@blueprint.doc(responses={503: "The queue is stuck, the disk is full, or the database does not answer."})
def queue_health() -> tuple[Health, int]:
    """Answers 200 unless matches wait and no worker fights."""
    health = _health()
    return health, 200 if health.status == "ok" else 503


@blueprint.get("/metrics")
@blueprint.doc(hide=True)
def metrics() -> Response:
    token = current_database().settings.metrics_token
    given = (request.authorization and request.authorization.token) or ""
    if not (token and compare_digest(given.encode(), token.encode())):
        require_operator()
    return Response(generate_latest(current_app.extensions["metrics"]), content_type=CONTENT_TYPE_PLAIN_0_0_4)


def _health() -> Health:
    database = current_database()
    require_room(database)
    with database.read() as session:
        queue = queue_status(session, database.settings.stuck_seconds, utc_now())
    return Health(status="stuck" if queue.is_stuck else "ok", oldest_wait_seconds=queue.oldest_wait_seconds)
