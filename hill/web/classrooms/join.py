"""The list of one's classes, and the pages for joining one by its code or by a personal link."""

from contextlib import suppress

from flask import Blueprint, flash, render_template, request
from werkzeug import Response
from wtforms import StringField

from hill.classrooms import joining, vouching
from hill.classrooms.entries import hand_ins_of
from hill.classrooms.members import describe, find_member
from hill.classrooms.roles import SERVER, classrooms_of, editing, not_found
from hill.errors import NotFoundError
from hill.storage.models import Member
from hill.storage.models.base import utc_now
from hill.web.classrooms.request_context import (
    Visit,
    as_student,
    flashing_refusals,
    go_to,
    look_at,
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
    name = StringField("Your name", default="", description="Your teacher checks it against your ID.")


@blueprint.get("/classes")
def index() -> str:
    account, attended = current_account(), []
    with current_database().read() as session:
        taught = classrooms_of(session, account) if account else []
    for key in remembered_keys()[:MAX_LISTED]:
        with suppress(NotFoundError):
            attended.append(as_student(key))
    return render_template("classrooms/index.html", taught=taught, attended=attended)


@blueprint.get("/classes/<class_key>")
def home(class_key: str) -> Response:
    found = visit(class_key)
    return go_to("overview.overview" if found.staff else "desk.desk", found.classroom)


@blueprint.route("/join", methods=["GET", "POST"])
def join() -> Response:
    form, database = JoinForm(code=request.args.get("code", "")), current_database()
    if form.validate_on_submit():
        with form.catching():
            submitter, now = browser_identity().submitter, utc_now()
            classroom = joining.classroom_for_code(database, form.code.data, submitter, now)
            # Joining again, as after Back, leaves one's entries behind. We ask, as the desk may be another's.
            here = look_at(classroom.key).member
            is_again = here and here.student_id.casefold() == form.student_id.data.strip().casefold()
            if is_again and "afresh" not in request.form:
                return form.render("classrooms/join.html", classroom=classroom, here=here)
            return sign_in_student(
                classroom, joining.join(database, classroom, form.student_id.data, form.name.data, now)
            )
    return form.render("classrooms/join.html")


@blueprint.route("/classes/<class_key>/link", methods=["GET", "POST"])
def link(class_key: str) -> Response | str:
    """Join by a personal link. Only the POST joins, because mail scanners open links too."""
    found = look_at(class_key)
    classroom = found.classroom
    with current_database().read() as session:
        holder = joining.member_for(session, classroom, request.args.get("key", ""), server_key())
        if holder is None:
            raise not_found()
        member = find_member(session, classroom, holder.id)
        newcomer = _newcomer_like(found, member)
        sent = hand_ins_of(session, [newcomer]) if newcomer else []
    if request.method != "POST":
        shown = {"member": member, "newcomer": newcomer, "sent": sent, "is_staff": bool(found.staff)}
        return render_template("classrooms/link.html", classroom=classroom, **shown)
    if not found.staff:  # who only try the link
        with editing(current_database(), classroom.id, SERVER, utc_now()) as edit:
            joining.arrive_by_link(edit, member)
    if newcomer and request.form.get("newcomer", type=int) == newcomer.id:
        with flashing_refusals():
            with editing(current_database(), classroom.id, describe(member), utc_now()) as edit:
                vouching.check_student_may_vouch(edit.classroom)
                [locked] = vouching.find_newcomers(edit.session, classroom, [newcomer.id])
                vouching.confirm(edit, locked, member.student_id)
            flash("Confirmed. What you sent after joining by the code is yours.", "success")
    here = look_at(class_key).member
    if here and here.id == member.id:  # a new cookie would count as a new person, and lose the editor's draft
        return go_to("desk.desk", classroom)
    return sign_in_student(classroom, holder)


@blueprint.post("/classes/<class_key>/leave")
def leave(class_key: str) -> Response:
    return sign_out_student(as_student(class_key)[0])


def _newcomer_like(found: Visit, student: Member) -> Member | None:
    """The newcomer in this browser, if they gave this student's ID. The link's holder may vouch for them."""
    here = found.member
    is_alike = here and not here.is_listed and here.student_id.casefold() == student.folded_id
    return here if is_alike and not found.staff and not found.classroom.closed_at else None
