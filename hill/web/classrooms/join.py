"""The list of one's classes, and the pages for joining one by its code or by a personal link."""

from contextlib import suppress

from flask import Blueprint, render_template, request
from werkzeug import Response
from wtforms import StringField

from hill.classrooms import joining
from hill.classrooms.members import find_member
from hill.classrooms.roles import SERVER, classrooms_of, editing, find_classroom, not_found
from hill.errors import NotFoundError
from hill.storage.models.base import utc_now
from hill.web.classrooms.request_context import (
    as_student,
    go_to,
    remembered_keys,
    server_key,
    sign_in_student,
    sign_out_student,
    visit,
)
from hill.web.context import current_database
from hill.web.forms import Form
from hill.web.login import browser_identity, current_account

blueprint = Blueprint("join", __name__)

MAX_LISTED = 20


class JoinForm(Form):
    code = StringField("Join code", default="")
    student_id = StringField("Student ID", default="")
    name = StringField(
        "Your name", default="", description="Needed only if your teacher has no class list here."
    )


@blueprint.get("/classes")
def index() -> str:
    account, attended = current_account(), []
    with current_database().read() as session:
        taught = classrooms_of(session, account) if account else []
    for key in remembered_keys()[:MAX_LISTED]:
        with suppress(NotFoundError):
            attended.append(as_student(key, admit_unapproved=True))
    return render_template("classrooms/index.html", taught=taught, attended=attended)


@blueprint.get("/classes/<class_key>")
def home(class_key: str) -> Response:
    found = visit(class_key, admit_unapproved=True)
    return go_to("overview.overview" if found.staff else "desk.desk", found.classroom)


@blueprint.route("/join", methods=["GET", "POST"])
def join() -> Response:
    form, database = JoinForm(code=request.args.get("code", "")), current_database()
    if form.validate_on_submit():
        with form.catching():
            submitter, now = browser_identity().submitter, utc_now()
            classroom = joining.classroom_for_code(database, form.code.data, submitter, now)
            return sign_in_student(
                classroom, joining.join(database, classroom, form.student_id.data, form.name.data, now)
            )
    return form.render("classrooms/join.html")


@blueprint.route("/classes/<class_key>/link", methods=["GET", "POST"])
def link(class_key: str) -> Response | str:
    """Join by a personal link. Only the POST joins, because mail scanners open links too."""
    with current_database().read() as session:
        classroom = find_classroom(session, class_key)
        member = joining.member_for(session, classroom, request.args.get("key", ""), server_key())
    if member is None:
        raise not_found()
    if request.method != "POST":
        return render_template("classrooms/link.html", classroom=classroom, member=member)
    with editing(current_database(), classroom.id, SERVER, utc_now()) as edit:
        joining.arrive_by_link(edit, find_member(edit.session, classroom, member.id))
    return sign_in_student(classroom, member)


@blueprint.post("/classes/<class_key>/leave")
def leave(class_key: str) -> Response:
    return sign_out_student(as_student(class_key, admit_unapproved=True)[0])
