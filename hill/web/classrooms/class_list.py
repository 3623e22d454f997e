"""The class list and each student's page, for staff."""

from datetime import datetime

from flask import Blueprint, flash, request
from werkzeug import Response

from hill.classrooms import deadlines, joining, members, teams
from hill.classrooms.entries import counted_among, entrants_of, hand_ins_of
from hill.classrooms.results import final_outcome
from hill.classrooms.roles import Edit
from hill.classrooms.times import from_local
from hill.errors import ConflictError, InvalidError
from hill.spreadsheet import csv_bytes
from hill.storage.models import Member
from hill.tournaments.files.roster import MAX_ROSTER_BYTES, Student, read_roster
from hill.web.classrooms.addresses import is_local_only, personal_link
from hill.web.classrooms.downloads import download
from hill.web.classrooms.request_context import (
    action,
    as_invalid_input,
    as_staff,
    as_teacher,
    edit_by,
    go_to,
    staff_page,
)
from hill.web.context import current_database

blueprint = Blueprint("class_list", __name__, url_prefix="/classes/<class_key>")

ONE = "/students/<int:member_id>"


@blueprint.url_value_preprocessor
def _make_room_for_a_roster(endpoint: str | None, _values: object) -> None:
    """Raise the size limit for an upload, before the CSRF check reads the body."""
    if endpoint == "class_list.upload":
        request.max_content_length = 2 * MAX_ROSTER_BYTES


@blueprint.get("/students")
def students(class_key: str) -> str:
    staff = as_staff(class_key)
    with current_database().read() as session:
        entrants = entrants_of(session, staff.classroom)
    settings = current_database().settings
    return staff_page("students", staff, entrants=entrants, is_local_only=is_local_only(), settings=settings)


@blueprint.get("/links.csv")
def links(class_key: str) -> Response:
    classroom = as_staff(class_key).classroom
    with current_database().read() as session:
        listed = members.members_of(session, classroom)
    rows = [(each.student_id, each.name, each.team, personal_link(classroom, each)) for each in listed]
    return download(classroom, "links.csv", csv_bytes(["student_id", "name", "team", "link"], rows))


@blueprint.post("/roster")
def upload(class_key: str) -> Response:
    staff = as_teacher(class_key)
    try:
        if not (file := request.files.get("roster")):
            raise InvalidError("Choose the roster's CSV file first.")
        with as_invalid_input():
            listed = read_roster(file.read(MAX_ROSTER_BYTES + 1))
        with edit_by(staff) as edit, teams.changing_teams(edit, _warn):
            summary = members.import_roster(edit, listed)
        flash(summary, "success")
    except (InvalidError, ConflictError) as refusal:
        flash(f"Nothing was imported. {refusal}", "error")
    return go_to("class_list.students", staff.classroom)


@blueprint.post("/students")
@action(as_teacher, then="class_list.students")
def add(edit: Edit) -> str:
    members.add_student(
        edit, Student(*(request.form.get(name, "") for name in ("student_id", "name", "team")))
    )
    return "Added."


@blueprint.get(ONE)
def student(class_key: str, member_id: int) -> str:
    staff = as_staff(class_key)
    classroom = staff.classroom
    with current_database().read() as session:
        member = members.find_member(session, classroom, member_id)
        entrant = next(each for each in entrants_of(session, classroom) if member in each.members)
        hand_ins, outcome = hand_ins_of(session, entrant.members), final_outcome(session, classroom)
    entry = {"entrant": entrant, "hand_ins": hand_ins, "counted": counted_among(classroom, hand_ins)}
    link = personal_link(classroom, member)
    return staff_page("student", staff, member=member, outcome=outcome, link=link, **entry)


@blueprint.post(f"{ONE}/extension")
@action(as_staff, then="class_list.student")
def extend(edit: Edit, member_id: int) -> str:
    member = _member(edit, member_id)
    if "withdraw" in request.form:
        deadlines.extend(edit, member, None)
        return "The extension is withdrawn."
    if (until := request.form.get("until", type=datetime.fromisoformat)) is None:
        raise InvalidError("Give the day and time at which the extension ends.")
    deadlines.extend(edit, member, from_local(until, edit.classroom.time_zone))
    return "The extension is granted."


@blueprint.post(f"{ONE}/link")
@action(as_staff, then="class_list.student")
def renew_link(edit: Edit, member_id: int) -> str:
    joining.renew_link(edit, _member(edit, member_id))
    return "The old link has stopped working, and its browsers are signed out. Pass on the new one."


@blueprint.post(f"{ONE}/approval")
@action(as_staff, then="class_list.student")
def approve(edit: Edit, member_id: int) -> str:
    joining.approve(edit, _member(edit, member_id))
    return "Confirmed."


@blueprint.post(f"{ONE}/details")
@action(as_teacher, then="class_list.student")
def change(edit: Edit, member_id: int) -> str:
    name, team = request.form.get("name", ""), request.form.get("team", "")
    with teams.changing_teams(edit, _warn):
        members.change(edit, _member(edit, member_id), name, team)
    return "Saved."


@blueprint.post(f"{ONE}/disqualification")
@action(as_teacher, then="class_list.student")
def disqualify(edit: Edit, member_id: int) -> str:
    member = _member(edit, member_id)
    if "withdraw" in request.form:
        members.reinstate(edit, member)
        return "Reinstated. The class is scored with this entry again."
    members.disqualify(edit, member, request.form.get("reason", ""))
    return "Disqualified. The class is scored without this entry."


@blueprint.post(f"{ONE}/removal")
@action(as_teacher, then="class_list.students")
def remove(edit: Edit, member_id: int) -> str:
    member = _member(edit, member_id)
    teams.check_may_leave(edit, member)
    if member.extension:  # or the final would go on waiting for it
        deadlines.extend(edit, member, None)
    members.remove(edit, member)
    return "Removed."


def _member(edit: Edit, member_id: int) -> Member:
    return members.find_member(edit.session, edit.classroom, member_id)


def _warn(message: str) -> None:
    flash(message, "warning")
