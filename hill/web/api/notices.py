"""The API by which operators say where notices go."""

from typing import Any

from apiflask import APIBlueprint

from hill.notices.targets import Target, add_target, delete_target, list_targets, queue_test
from hill.storage.models.base import utc_now
from hill.web.api.operating import Confirmation
from hill.web.api.paging import Asked, Paged, Paging
from hill.web.context import current_database, require_operator

blueprint = APIBlueprint("notices_api", __name__, url_prefix="/api/notice-targets", tag="Notices")
blueprint.before_request(require_operator)


class NewTarget(Asked):
    url: str
    """A Discord or Slack webhook's URL, `matrixs://...` or `jsons://...`. It is never shown again."""
    label: str = ""
    hill: str | None = None
    """Null for every hill."""
    kings_only: bool = False


class Targets(Paged):
    items: list[Target]


@blueprint.get("")
@blueprint.input(Paging, location="query", arg_name="paging")
@blueprint.output(Targets)
def targets(paging: Paging) -> dict[str, Any]:
    """The places that are told of new kings and entrants."""
    with current_database().read() as session:
        return paging.page(list_targets(session)[paging.offset :])


@blueprint.post("")
@blueprint.input(NewTarget, arg_name="new")
@blueprint.output(Target, status_code=201)
def add(new: NewTarget) -> Target:
    """Add a target."""
    return add_target(current_database(), new.url, new.label, new.hill, new.kings_only)


@blueprint.post("/<int:target_id>/test")
@blueprint.output({}, status_code=204)
def test(target_id: int) -> str:
    """Queue a test message. The list of targets then shows whether it arrived."""
    with current_database().write() as session:
        queue_test(session, target_id, utc_now())
    return ""


@blueprint.delete("/<int:target_id>")
@blueprint.input(Confirmation, location="json_or_form", arg_name="asked")
@blueprint.output({}, status_code=204)
def delete(target_id: int, asked: Confirmation) -> str:
    """Delete a target, with its unsent notices."""
    with current_database().write() as session:
        delete_target(session, target_id, asked.confirm)
    return ""
