"""The class list and each student's page, for staff."""

from datetime import datetime

from flask import Blueprint, flash, request
from werkzeug import Response
from wtforms import StringField

from hill.classrooms import deadlines, members, teams, vouching
from hill.classrooms.entries import entrant_with, entrants_of
from hill.classrooms.results import final_outcome
from hill.classrooms.roles import Edit, Staff
from hill.classrooms.roster_import import import_roster
from hill.classrooms.times import from_local
from hill.errors import InvalidError
from hill.spreadsheet import csv_bytes
from hill.storage.models import Member
from hill.storage.models.base import utc_now
from hill.tournaments.files.roster import MAX_ROSTER_BYTES, Student
from hill.web.classrooms.addresses import is_local_only, personal_link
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
    require,
    staff_page,
    uploaded,
)
from hill.web.context import current_database
from hill.web.forms import SettingsForm

blueprint = Blueprint("class_list", __name__, url_prefix="/classes/<class_key>")

allow_upload(blueprint, "upload", MAX_ROSTER_BYTES)

ONE = "/students/<int:member_id>"


class DetailsForm(SettingsForm):
    student_id = StringField("Student ID")
    name = StringField("Name")
    team = StringField("Team")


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
    with flashing_refusals("Nothing was imported. "):
        with as_invalid_input():
            listed = members.read_class_list(uploaded("roster", MAX_ROSTER_BYTES))
        with edit_by(staff) as edit, teams.guarding_entries(edit):
            summary = import_roster(edit, listed)
        flash(summary, "success")
    return go_to("class_list.students", staff.classroom)


@blueprint.post("/students")
@action(as_teacher, then="class_list.students")
def add(edit: Edit) -> str:
    student_id, name, team = (request.form.get(each, "") for each in ("student_id", "name", "team"))
    with teams.guarding_entries(edit):
        members.add_student(edit, Student(student_id, name, team))
    return "Added."


@blueprint.get(ONE)
def student(class_key: str, member_id: int) -> Response:
    return _student_page(as_staff(class_key), member_id)


@blueprint.post(f"{ONE}/extension")
@action(as_staff, then="class_list.student")
def extend(edit: Edit, member_id: int) -> str:
    member = _member(edit, member_id)
    if "withdraw" in request.form:
        with teams.guarding_entries(edit):
            return deadlines.extend(edit, member, None)
    if (until := request.form.get("until", type=datetime.fromisoformat)) is None:
        raise InvalidError("Give the day and time at which the extension ends.")
    return deadlines.extend(edit, member, from_local(until, edit.classroom.time_zone))


@blueprint.post(f"{ONE}/link")
@action(as_staff, then="class_list.student")
def renew_link(edit: Edit, member_id: int) -> str:
    vouching.renew_link(edit, _member(edit, member_id), keeps_entries="keep" in request.form)
    return "The old link has stopped working, and its browsers are signed out. Pass on the new one."


@blueprint.post(f"{ONE}/details")
def change(class_key: str, member_id: int) -> Response:
    staff = as_teacher(class_key)
    with current_database().read() as session:
        form = DetailsForm(obj=members.find_member(session, staff.classroom, member_id))
    if form.validate_on_submit():
        with form.catching():
            details = Student(form.student_id.data or "", form.name.data or "", form.team.data or "")
            with edit_by(staff) as edit, teams.guarding_entries(edit):
                members.change(edit, _member(edit, member_id), details)
            flash("Saved.", "success")
            return go_to("class_list.student", staff.classroom, member_id=member_id)
    return _student_page(staff, member_id, form)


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
    with teams.guarding_entries(edit):
        members.remove(edit, member)
    deadlines.after_deadline_change(edit)  # or the final would go on waiting for their extension
    return "Removed."


def _student_page(staff: Staff, member_id: int, form: DetailsForm | None = None) -> Response:
    classroom = staff.classroom
    with current_database().read() as session:
        member = members.find_member(session, classroom, member_id)
        if not member.is_listed:
            return go_to("confirming.to_confirm", classroom)
        entrant, outcome = entrant_with(session, classroom, member), final_outcome(session, classroom)
    return (form or DetailsForm(obj=member)).render(
        "classrooms/student.html",
        staff=staff,
        classroom=classroom,
        member=member,
        entrant=entrant,
        outcome=outcome,
        link=personal_link(classroom, member),
        until=deadlines.suggested_extension(classroom, member, entrant.late, utc_now()),
    )


def _member(edit: Edit, member_id: int) -> Member:
    member = members.find_member(edit.session, edit.classroom, member_id)
    require(member.is_listed)
    return member
