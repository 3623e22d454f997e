from apiflask import APIBlueprint

from hill.hills import find_hill
from hill.views.standings import Standings, standings_of
from hill.web.context import current_database

blueprint = APIBlueprint("hills_api", __name__, url_prefix="/api/hills", tag="Hills")


@blueprint.get("/<key>")
@blueprint.output(Standings)
def standings(key: str) -> Standings:
    """A hill's terms and standings."""
    with current_database().read() as session:
        return standings_of(session, find_hill(session, key))
