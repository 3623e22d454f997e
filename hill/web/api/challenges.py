"""The API for checking and submitting a warrior, and for following its challenge."""

from contextlib import nullcontext
from typing import Any

from apiflask import APIBlueprint
from flask import request, url_for
from pydantic import Field
from werkzeug.http import parse_dict_header

from hill.errors import BadWarriorError
from hill.koth.hills import find_hill
from hill.koth.submit import Submission, submit
from hill.reports.base import Documented
from hill.reports.challenges import ChallengeReport, find_challenge, report_of
from hill.storage.models import Challenge, Origin, Status
from hill.storage.models.challenges import UNFINISHED
from hill.web.api.docs import answers_with, takes
from hill.web.api.limits import gate, rationed
from hill.web.api.paging import Paged, Paging
from hill.web.api.uploads import CURL_HINT, Upload, may_have_lost_line_ends, read_upload
from hill.web.api.waiting import MAX_WAIT_SECONDS, wait_for_end
from hill.web.context import api_identity, current_database
from hill.web.editor import answer_editor
from hill.web.errors import Problem

blueprint = APIBlueprint("challenges_api", __name__, url_prefix="/api", tag="Challenges")


class Queued(Documented):
    id: str
    status: Status
    url: str
    """Where to ask for the result."""


class Accepted(Queued):
    hill: str
    warrior_id: int
    name: str
    warnings: list[Problem]
    secret: str | None
    """Proves ownership where no account or password does. It is shown this once."""


class ReportPage(ChallengeReport, Paged):
    pass


class ReportQuery(Paging):
    wait: float = Field(default=0, ge=0, le=MAX_WAIT_SECONDS)
    """Hold the answer until the challenge ends, for up to this many seconds. Fewer if the server is busy.
    The header `Prefer: wait=N` asks for the same."""


class Draft(Documented):
    source: str


def queued(challenge: Challenge) -> Queued:
    url = url_for("challenges_api.report", challenge_id=challenge.public_id)
    return Queued(id=challenge.public_id, status=challenge.status, url=url)


@blueprint.post("/hills/<key>/challenges")
@blueprint.output(Accepted, status_code=202)
@blueprint.doc(extensions=takes(Upload, raw_too=True))
def challenge(key: str) -> tuple[Accepted, int, dict[str, str]]:
    """Send a warrior: as the raw body, as a file upload, or as the JSON field `source`."""
    return _accept(key)


@blueprint.post("/challenges")
@blueprint.output(Accepted, status_code=202)
@blueprint.doc(extensions=takes(Upload, raw_too=True))
def challenge_by_header() -> tuple[Accepted, int, dict[str, str]]:
    """Send a warrior to the hill that its `;redcode-KEY` line names, or else to the default hill."""
    return _accept(None)


@blueprint.get("/challenges/<challenge_id>")
@blueprint.input(ReportQuery, location="query", arg_name="paging")
@blueprint.output(ReportPage)
def report(challenge_id: str, paging: ReportQuery) -> tuple[dict[str, Any], int, dict[str, str]]:
    """A challenge's progress and, when it is done, its result against each opponent."""
    preferred = parse_dict_header(request.headers.get("Prefer", "")).get("wait") or ""
    wait_for_end(
        challenge_id, min(float(preferred), MAX_WAIT_SECONDS) if preferred.isdecimal() else paging.wait
    )
    with current_database().read() as session:
        found = find_challenge(session, challenge_id)
        whole = report_of(session, found, offset=paging.offset, limit=paging.fetch_limit)
    headers = {"Retry-After": "1"} if whole.status in UNFINISHED else {}
    return dict(whole) | paging.page(whole.opponents, "opponents"), 200, headers


@blueprint.post("/hills/<key>/checks")
@blueprint.doc(
    responses=answers_with("Its `errors` and `warnings`, as in a refusal.", "application/json"),
    extensions=takes(Draft, raw_too=True),
)
def check(key: str) -> dict[str, Any]:
    """Assemble a warrior under a hill's rules, and store nothing.

    Send it as you would a challenge. Only an upload in a field named `file` differs: it gives back its text.
    """
    database = current_database()
    with database.read() as session:
        terms = find_hill(session, key).terms
    with rationed("checks", database.settings.checks_per_hour, api_identity()):
        return answer_editor(terms.rules, terms.rounds, terms.entrants, for_hill=True)


def _accept(key: str | None) -> tuple[Accepted, int, dict[str, str]]:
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
        with gate("trials").turn() if upload.trial else nullcontext():
            acceptance = submit(current_database(), submission)
    except BadWarriorError as error:
        raise BadWarriorError([*error.errors, *hints], error.warnings) from None
    accepted = Accepted(
        **dict(queued(acceptance.challenge)),
        hill=acceptance.challenge.hill.key,
        warrior_id=acceptance.warrior.id,
        name=acceptance.warrior.name,
        warnings=[Problem.of(warning) for warning in (*acceptance.warnings, *hints)],
        secret=acceptance.secret,
    )
    return accepted, 202, {"Location": accepted.url}
