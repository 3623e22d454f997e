"""The editor's checks and the replays of a class. They change nothing, so they need no CSRF token."""

from contextlib import suppress
from typing import Any

from flask import Blueprint, Response, request

from hill.classrooms import practice
from hill.classrooms.entries import rule_sets_named
from hill.classrooms.roles import not_found
from hill.errors import BadWarriorError
from hill.rules.assembling import source_text
from hill.web.api.limits import gate
from hill.web.api.replays import recording
from hill.web.api.uploads import read_body
from hill.web.classrooms.request_context import as_student, require, visit
from hill.web.classrooms.results import asked_match
from hill.web.context import current_database
from hill.web.editor import answer_editor
from mars.assembler.ignored import ignored_code

blueprint = Blueprint("classes_api", __name__, url_prefix="/api/classes/<class_key>")


@blueprint.post("/checks")
def check(class_key: str) -> dict[str, Any]:
    """Assemble the editor's text. With several rule sets, report the first that finds errors."""
    setup = visit(class_key).classroom.setup
    with gate("checks").turn():
        for rule_set in rule_sets_named(setup, request.args.get("rules")):
            answer = answer_editor(rule_set.rules, rule_set.rounds, setup.warriors_in_core)
            if answer.get("errors") or "source" in answer:
                break
    if "entry" in request.args and "warnings" in answer:
        _count_ignored_code_as_errors(answer)
    return answer


@blueprint.get("/practice/<int:practice_id>/<int:handout_id>")
def practice_replay(class_key: str, practice_id: int, handout_id: int) -> Response:
    classroom, member = as_student(class_key)
    with current_database().read() as session:
        run = practice.find_run(session, member, practice_id)
        warriors = practice.fighters(session, classroom, run, handout_id)
    rule_set = rule_sets_named(classroom.setup, run.rule_set)[0]
    with gate("replays").turn():
        return recording(warriors, rule_set.rules, rule_set.rounds, _round(), run.position, rule_set.permute)


@blueprint.get("/match")
def final_replay(class_key: str) -> Response:
    found = visit(class_key)
    require(found.sees_matches)
    with gate("replays").turn():
        if (final_match := asked_match(found)[0]) is None:
            raise not_found()
        stage = final_match.stage
        return recording(
            final_match.warriors, stage.rules, stage.rounds, _round(), final_match.position, stage.permute
        )


def _count_ignored_code_as_errors(answer: dict[str, Any]) -> None:
    """A desk refuses such a warrior, so its editor must not say that it assembles."""
    with suppress(BadWarriorError):
        ignored = [each._asdict() for each in ignored_code(source_text(read_body()["source"]))]
        answer["errors"] += ignored
        answer["warnings"] = [each for each in answer["warnings"] if each not in ignored]


def _round() -> int:
    return request.args.get("round", 1, type=int)
