"""A course system's files: its download comes in, and its gradebook goes out with the marks."""

from flask import Blueprint, flash, request
from werkzeug import Response

from hill.classrooms import course_files, final_files, members, results, teams
from hill.classrooms.roles import Edit, find_classroom
from hill.errors import InvalidError, require_agreement
from hill.tournaments.files.roster import MAX_ROSTER_BYTES
from hill.web.api.limits import gate
from hill.web.classrooms.downloads import download
from hill.web.classrooms.request_context import (
    action,
    allow_upload,
    as_invalid_input,
    as_staff,
    as_teacher,
    edit_by,
    flashing_refusals,
    go_to,
    uploaded,
)
from hill.web.context import current_database
from hill.web.forms import posted_agreement

blueprint = Blueprint("course_system", __name__, url_prefix="/classes/<class_key>")
allow_upload(blueprint, "take_download", course_files.MAX_UPLOAD_BYTES)
allow_upload(blueprint, "fill_gradebook", MAX_ROSTER_BYTES)


@blueprint.post("/download")
def take_download(class_key: str) -> Response:
    staff = as_teacher(class_key)
    with flashing_refusals("Nothing was imported. "):
        data = uploaded("download", course_files.MAX_UPLOAD_BYTES)
        with current_database().read() as session:
            roster = list(map(members.as_listed, members.members_of(session, staff.classroom)))
        with gate("exports").turn():
            upload = course_files.sort_upload(data, staff.classroom.setup, roster)
        with edit_by(staff) as edit, teams.guarding_entries(edit):
            summary = course_files.take_upload(edit, upload)
            has_unplaced = bool(course_files.unplaced_files(edit.session, edit.classroom))
        flash(summary, "warning" if has_unplaced else "success")
        if has_unplaced:
            return go_to("confirming.to_confirm", staff.classroom)
    return go_to("class_list.students", staff.classroom)


@blueprint.post("/unplaced")
@action(as_teacher, then="confirming.to_confirm")
def settle_files(edit: Edit) -> str:
    """Place each file that was given an ID, and discard each that was ticked."""
    form, discarded = request.form, request.form.getlist("discard", int)
    files = course_files.unplaced_files(edit.session, edit.classroom)
    owners = {file.id: typed for file in files if (typed := form.get(f"owner-{file.id}", "").strip())}
    if not (owners or discarded) or owners.keys() & set(discarded):
        raise InvalidError("For a file, either give a student's ID or tick Discard.")
    with teams.guarding_entries(edit):
        placed = [
            course_files.place(edit, each, owners[each], form.get(f"rules-{each}", "")) for each in owners
        ]
    course_files.check_apart(placed)
    course_files.discard(edit, list(dict.fromkeys(discarded)))
    return f"Files placed: {len(owners)}. Discarded: {len(discarded)}."


@blueprint.post("/gradebook")
def fill_gradebook(class_key: str) -> Response:
    staff = as_staff(class_key)
    with flashing_refusals("No gradebook was written. "):
        data, assignment = uploaded("gradebook", MAX_ROSTER_BYTES), request.form.get("assignment", "").strip()
        with gate("exports").turn(), as_invalid_input(), current_database().read() as session:
            classroom = find_classroom(session, class_key)
            final = results.load_final(session, classroom)
            filled = final_files.fill_gradebook(session, classroom, final, data, assignment)
        require_agreement(filled.notes, posted_agreement())
        return download(classroom, "gradebook.csv", filled.data)
    return go_to("overview.overview", staff.classroom)
