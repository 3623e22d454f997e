"""The server's status, for an operator's scripts."""

from apiflask import APIBlueprint

from hill.monitoring.status import ServerStatus, status_of
from hill.storage.models.base import utc_now
from hill.web.context import current_database, require_operator

blueprint = APIBlueprint("monitoring_api", __name__, url_prefix="/api/operator", tag="Operating")


@blueprint.get("/queue")
@blueprint.output(ServerStatus)
def queue() -> ServerStatus:
    """The queue, the workers and failed jobs. It needs an operator's API token."""
    require_operator()
    return current_status()


def current_status() -> ServerStatus:
    database = current_database()
    with database.read() as session:
        return status_of(session, database.settings.stuck_seconds, utc_now())
