from apiflask import APIBlueprint
from flask import url_for
from pydantic import BaseModel

from hill.errors import BadWarriorError
from hill.models import Origin, Status
from hill.submitting import Submission, submit
from hill.views.challenges import Report, find_challenge, report_of
from hill.web.api.uploads import CURL_HINT, may_have_lost_line_ends, read_upload
from hill.web.context import api_identity, current_database
from hill.web.errors import Problem

blueprint = APIBlueprint("challenges_api", __name__, url_prefix="/api", tag="Challenges")


class Accepted(BaseModel):
    id: str
    status: Status
    url: str
    """Where to ask for the result."""
    warrior_id: int
    name: str
    warnings: list[Problem]
    secret: str | None
    """Proves ownership where no account or password does. It is shown this once."""


@blueprint.post("/hills/<key>/challenges")
@blueprint.output(Accepted, status_code=202)
def challenge(key: str) -> tuple[Accepted, int, dict[str, str]]:
    """Send a warrior: as the raw body, as a file upload, or as the JSON field `source`."""
    upload = read_upload()
    submission = Submission(
        upload.source,
        key,
        api_identity(upload.password),
        origin=Origin.EVOLVED if upload.evolved else Origin.PERSON,
        trial=upload.trial,
        publish=upload.publish,
        replaces=upload.replaces,
    )
    hints = [CURL_HINT] if may_have_lost_line_ends(upload.source) else []
    try:
        receipt = submit(current_database(), submission)
    except BadWarriorError as error:
        raise BadWarriorError([*error.errors, *hints], error.warnings) from None
    accepted = Accepted(
        id=receipt.challenge.public_id,
        status=receipt.challenge.status,
        url=url_for(".report", challenge_id=receipt.challenge.public_id),
        warrior_id=receipt.warrior.id,
        name=receipt.warrior.name,
        warnings=[Problem.of(warning) for warning in (*receipt.warnings, *hints)],
        secret=receipt.secret,
    )
    return accepted, 202, {"Location": accepted.url, "Cache-Control": "no-store"}


@blueprint.get("/challenges/<challenge_id>")
@blueprint.output(Report)
def report(challenge_id: str) -> Report:
    """A challenge's progress and, when it is done, its result against each opponent."""
    with current_database().read() as session:
        return report_of(session, find_challenge(session, challenge_id))
