from apiflask import APIBlueprint
from pydantic import BaseModel

from hill.jobs.queue import oldest_wait_seconds
from hill.models.base import utc_now
from hill.web.context import current_database

blueprint = APIBlueprint("health", __name__, tag="Server")


class Health(BaseModel):
    status: str
    oldest_wait_seconds: float
    """How long the oldest waiting batch of matches has waited."""


@blueprint.get("/healthz")
@blueprint.output(Health)
def health() -> Health:
    """Answers 200 when the server can take a submission."""
    with current_database().read() as session:
        return Health(status="ok", oldest_wait_seconds=oldest_wait_seconds(session, utc_now()))
