"""A student's own pages: the editor, practice and receipts."""

import hashlib

from flask import Blueprint, flash, render_template, request
from sqlalchemy.orm import Session
from werkzeug import Response
from wtforms import StringField, TextAreaField

from hill.classrooms import entries, handouts, joining, practice
from hill.classrooms.deadlines import deadline_of
from hill.classrooms.members import find_member, members_of, team_of
from hill.classrooms.results import final_outcome
from hill.classrooms.roles import editing
from hill.errors import ForbiddenError
from hill.storage.models import Classroom, Member, Use
from hill.storage.models.base import utc_now
from hill.web.classrooms.addresses import personal_link
from hill.web.classrooms.request_context import as_student, go_to, require, visit
from hill.web.context import current_database
from hill.web.forms import Form
from hill.web.request_time import arrival_time

blueprint = Blueprint("desk", __name__, url_prefix="/classes/<class_key>")


class WarriorForm(Form):
    source = TextAreaField(default="")
    rule_set = StringField(default="")


@blueprint.route("/me", methods=["GET", "POST"])
def desk(class_key: str) -> Response:
    received_at = arrival_time()
    classroom, member = as_student(class_key, admit_unapproved=True)
    form, database = WarriorForm(), current_database()
    if member.awaits_approval:
        if form.is_submitted():  # a team-mate arrived while the editor was open
            form.refusal = ForbiddenError("This warrior was not taken. Keep a copy, and send it again.")
        link = personal_link(classroom, member)
        return form.render("classrooms/unapproved.html", classroom=classroom, member=member, link=link)
    if form.validate_on_submit():
        with form.catching():
            sent = form.source.data or "", form.rule_set.data, received_at
            if "practise" in request.form:
                practice.practise(database, classroom, member, *sent)
                return go_to("desk.desk", classroom, rules=form.rule_set.data, _anchor="practice")
            stored = entries.hand_in(database, classroom, member, *sent)
            return go_to("desk.receipt", classroom, receipt=stored.receipt)
    with database.read() as session:
        return _desk(session, classroom, member, form)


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
            staff=None if is_own else found.staff,
            member=found.member,
            hand_in=hand_in,
            counted=entries.counted_among(found.classroom, entries.hand_ins_of(session, team)),
            deadline=deadline_of(found.classroom, hand_in.member),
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


@blueprint.post("/team/<int:member_id>/approval")
def approve(class_key: str, member_id: int) -> Response:
    classroom, member = as_student(class_key)
    with editing(current_database(), classroom.id, member.name, utc_now()) as edit:
        mate = find_member(edit.session, classroom, member_id)
        require(mate in team_of(edit.session, member))
        joining.approve(edit, mate)
    flash("Confirmed. They can now see the team's entries.", "success")
    return go_to("desk.desk", classroom)


def _desk(session: Session, classroom: Classroom, member: Member, form: WarriorForm) -> Response:
    everyone = entries.labelled(classroom, members_of(session, classroom))
    entrant = next(each for each in everyone if member.id in [mate.id for mate in each.members])
    hand_ins, runs = entries.hand_ins_of(session, entrant.members), practice.runs_of(session, member)
    readable = handouts.handouts_of(session, classroom, handouts.READABLE)
    if not form.is_submitted():
        drafts = [(run.created_at, run.source) for run in runs[:1]]
        drafts += [(each.received_at, each.source) for each in hand_ins[:1]]
        starters = [each.source for each in readable if each.use == Use.STARTER]
        form.source.data = max(drafts)[1] if drafts else next(iter(starters), "")
        # A warrior for one rule set must not replace the others' when it is sent again.
        last_rules = hand_ins[0].rule_sets if hand_ins else []
        form.rule_set.data = request.args.get("rules", last_rules[0] if len(last_rules) == 1 else "")
    return form.render(
        "classrooms/desk.html",
        classroom=classroom,
        member=member,
        entrant=entrant,
        deadline=deadline_of(classroom, member),
        hand_ins=hand_ins,
        counted=entries.counted_among(classroom, hand_ins),
        runs=runs,
        readable=readable,
        outcome=final_outcome(session, classroom) if classroom.results_released else None,
        link=personal_link(classroom, member),
    )
