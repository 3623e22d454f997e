"""A student's own pages: the editor, practice and receipts."""

import hashlib
from contextlib import suppress

from flask import Blueprint, flash, make_response, render_template, request
from sqlalchemy.orm import Session
from werkzeug import Response
from wtforms import StringField, TextAreaField

from hill.classrooms import entries, handouts, joining, practice, vouching
from hill.classrooms.code import to_warrior
from hill.classrooms.deadlines import deadline_of
from hill.classrooms.members import describe, find_member, team_of
from hill.classrooms.results import final_failure, final_outcome
from hill.classrooms.roles import SERVER, editing, not_found
from hill.errors import ConflictError, NotFoundError, require_agreement
from hill.storage.models import Doubt, Member, Use
from hill.storage.models.base import utc_now
from hill.web.classrooms.addresses import personal_link
from hill.web.classrooms.request_context import (
    Visit,
    as_student,
    flashing_refusals,
    go_to,
    look_at,
    require,
    visit,
)
from hill.web.context import current_database
from hill.web.forms import Form, posted_agreement
from hill.web.request_time import arrival_time

blueprint = Blueprint("desk", __name__, url_prefix="/classes/<class_key>")


class WarriorForm(Form):
    source = TextAreaField(default="")
    rule_set = StringField(default="")


@blueprint.route("/me", methods=["GET", "POST"])
def desk(class_key: str) -> Response:
    received_at = arrival_time()
    found, form, database = look_at(class_key), WarriorForm(), current_database()
    classroom, member = found.classroom, found.member
    if _is_anothers_desk(found):
        return make_response(render_template("classrooms/not_taken.html", source=form.source.data), 409)
    if member is None:
        raise not_found()
    if form.validate_on_submit():
        if found.staff:
            loss = f"You are on this class's staff, but this is sent as the work of {describe(member)}."
            require_agreement([loss], posted_agreement())
        with form.catching():
            sent = form.source.data or "", form.rule_set.data, received_at
            if "practise" in request.form:
                practice.practise(database, classroom, member, *sent)
                return go_to("desk.desk", classroom, rules=form.rule_set.data, _anchor="practice")
            stored = entries.hand_in(database, classroom, member, *sent)
            return go_to("desk.receipt", classroom, receipt=stored.receipt)
    with database.read() as session:
        return _desk(session, found, member, form)


@blueprint.get("/receipts/<receipt>")
def receipt(class_key: str, receipt: str) -> str:
    found = visit(class_key)
    with current_database().read() as session:
        hand_in = entries.find_hand_in(session, found.classroom, receipt)
        team = team_of(session, hand_in.member)
        is_own = bool(found.member and found.member.id in [each.id for each in team])
        require(found.staff or is_own)
        return render_template(
            "classrooms/receipt.html",
            classroom=found.classroom,
            staff=found.staff,
            member=found.member,
            hand_in=hand_in,
            counted=entries.counted_among(found.classroom, entries.hand_ins_of(session, team)),
            deadline=deadline_of(found.classroom, hand_in.member),
            listings={name: to_warrior(code, hand_in.name).listing() for name, code in hand_in.code.items()},
            fingerprint=hashlib.sha256(hand_in.source.encode()).hexdigest(),
        )


@blueprint.get("/practice/<int:practice_id>/<int:handout_id>")
def watch_practice(class_key: str, practice_id: int, handout_id: int) -> str:
    classroom, member = as_student(class_key)
    with current_database().read() as session:
        run = practice.find_run(session, member, practice_id)
        warriors = practice.fighters(session, classroom, run, handout_id)
    return render_template(
        "classrooms/watch_practice.html",
        classroom=classroom,
        member=member,
        warriors=warriors,
        rule_set=entries.rule_sets_named(classroom.setup, run.rule_set)[0],
    )


@blueprint.post("/receipts/<receipt>/vouching")
def vouch(class_key: str, receipt: str) -> Response:
    """Staff say whose an entry is at any time, and its student while it is in doubt."""
    found = visit(class_key)
    classroom, is_theirs = found.classroom, "disown" not in request.form
    actor = found.staff.account.name if found.staff else describe(as_student(class_key)[1])
    with flashing_refusals():
        with editing(current_database(), classroom.id, actor, utc_now(), posted_agreement()) as edit:
            hand_in = entries.find_hand_in(edit.session, classroom, receipt)
            if not found.staff:
                require(found.member and found.member.id == hand_in.member_id and hand_in.doubt == Doubt.OPEN)
                vouching.check_student_may_vouch(edit.classroom)
            if not is_theirs and not hand_in.doubt:
                edit.warn(f"{hand_in.name} no longer counts for {describe(hand_in.member)}.")
            vouching.vouch(edit, hand_in, is_theirs)
        flash("Vouched for." if is_theirs else "Disowned. It does not count.", "success")
    return go_to("desk.receipt", classroom, receipt=receipt)


@blueprint.post("/me/id")
def correct(class_key: str) -> Response:
    classroom, member = as_student(class_key)
    with flashing_refusals():
        if request.form.get("desk", type=int) != member.id:
            raise ConflictError("This page was out of date, so nothing was changed.")
        with editing(current_database(), classroom.id, SERVER, utc_now()) as edit:
            typed = request.form.get("student_id", ""), request.form.get("name", "")
            joining.correct(edit, find_member(edit.session, classroom, member.id), *typed)
        flash("Corrected.", "success")
    return go_to("desk.desk", classroom)


def _is_anothers_desk(found: Visit) -> bool:
    """Whether the form comes from a desk that was left open, while its student was signed out."""
    if (desk_id := request.form.get("desk", type=int)) is None:
        return False
    with current_database().read() as session, suppress(NotFoundError):
        return not found.member or find_member(session, found.classroom, desk_id).id != found.member.id
    return True


def _desk(session: Session, found: Visit, member: Member, form: WarriorForm) -> Response:
    classroom = found.classroom
    entrant, runs = entries.entrant_with(session, classroom, member), practice.runs_of(session, member)
    readable = handouts.handouts_of(session, classroom, handouts.READABLE)
    if not form.is_submitted():
        asked = request.args.get("rules") if len(classroom.setup.rule_sets) > 1 else ""
        rule_sets = entries.rule_sets_named(classroom.setup, asked)
        form.rule_set.data, source = practice.latest_text(classroom.setup, entrant.sent, runs, asked)
        starters = [each for each in readable if each.use == Use.STARTER]
        starters.sort(key=lambda each: (form.rule_set.data or rule_sets[0].name) not in each.code)
        form.source.data = source or next((each.source for each in starters), "")
    shows_result = classroom.results_released and member.is_listed
    return form.render(
        "classrooms/desk.html",
        classroom=classroom,
        member=member,
        entrant=entrant,
        deadline=deadline_of(classroom, member),
        draft_owner=(found.joined_as or member).id,  # being confirmed must not hide what they have typed
        namesakes=[] if found.joined_as else vouching.newcomers_like(session, member),
        runs=runs,
        readable=readable,
        outcome=final_outcome(session, classroom) if shows_result else None,
        failure=final_failure(session, classroom),
        # Whoever came by a link has it already, and the next person at this computer should not get it.
        link=found.joined_as and personal_link(classroom, found.joined_as),
    )
