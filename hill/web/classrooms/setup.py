"""Create a tournament, change its settings, copy it and delete it."""

from datetime import datetime, timedelta

from flask import Blueprint, flash, redirect, request, url_for
from werkzeug import Response
from wtforms import (
    BooleanField,
    DateTimeLocalField,
    IntegerField,
    RadioField,
    SelectField,
    StringField,
    TextAreaField,
)
from wtforms.validators import InputRequired, Optional

from hill.classrooms import classrooms
from hill.classrooms.entries import last_hand_in_id
from hill.classrooms.roles import Edit
from hill.classrooms.times import from_local, time_text, time_zones, to_local
from hill.errors import InvalidError, NotFoundError
from hill.storage.models import Classroom
from hill.storage.models.base import utc_now
from hill.tournaments.model import Setup
from hill.web.classrooms.request_context import action, as_invalid_input, as_teacher, edit_by, go_to
from hill.web.classrooms.rules_form import RulesForm, stored_values
from hill.web.context import current_database
from hill.web.login import login_required, signed_in_account

blueprint = Blueprint("setup", __name__, url_prefix="/classes")

FORMATS = {
    "round-robin": "Round robin: everyone meets everyone",
    "knockout": "Knockout: a bracket seeded from the round robin",
    "melee": "Melee: heats of several warriors in one core",
}


class PlanForm(RulesForm):
    title = StringField("Title", [InputRequired()])
    instructions = TextAreaField("Instructions", description="Students see these above the editor.")
    deadline = DateTimeLocalField(
        "Deadline", [InputRequired()], format=["%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S"]
    )
    time_zone = SelectField("Time zone", choices=time_zones, default="UTC")
    format = RadioField("Format", choices=FORMATS, default="round-robin")
    heat_size = IntegerField("Warriors in a heat", [Optional()], default=Setup.heat_size)
    heats_each = IntegerField("Heats for each entrant", [Optional()], default=Setup.heats_each)
    has_ladder = BooleanField("Show a live ladder until the deadline", default=True)
    uses_pseudonyms = BooleanField("Show students to each other by pseudonyms", default=True)

    @classmethod
    def like(cls, classroom: Classroom, **values: object) -> "PlanForm":
        setup = classroom.setup
        shared = ("title", "instructions", "time_zone", "has_ladder", "uses_pseudonyms")
        data = {name: getattr(classroom, name) for name in shared}
        data |= {name: getattr(setup, name) for name in ("format", "heat_size", "heats_each")}
        return cls(setup, data=data | stored_values(setup) | values)

    def plan(self, present: Classroom | None = None) -> classrooms.Plan:
        with as_invalid_input():
            heats = self.heat_size.data or Setup.heat_size, self.heats_each.data or Setup.heats_each
            setup = Setup(self.rule_sets(), self.format.data, *heats)
        return classrooms.Plan(
            self.title.data,
            self.instructions.data or "",
            setup,
            self._deadline(present),
            self.time_zone.data,
            self.has_ladder.data,
            self.uses_pseudonyms.data,
        )

    def _deadline(self, present: Classroom | None) -> datetime:
        """A field that was left alone keeps its seconds. One that has passed ignores a new time zone too."""
        if present:
            shown = to_local(present.deadline, present.time_zone).replace(second=0, microsecond=0)
            is_same_clock = self.time_zone.data == present.time_zone or present.deadline <= utc_now()
            if self.deadline.data.replace(second=0, microsecond=0) == shown and is_same_clock:
                return present.deadline
        return from_local(self.deadline.data, self.time_zone.data)


@blueprint.route("/new", methods=["GET", "POST"])
@login_required
def new() -> Response:
    return _create(PlanForm(deadline=_in_a_week()), None)


@blueprint.route("/<class_key>/copy", methods=["GET", "POST"])
def copy(class_key: str) -> Response:
    model = as_teacher(class_key).classroom
    return _create(PlanForm.like(model, title="", deadline=_in_a_week()), model)


@blueprint.route("/<class_key>/settings", methods=["GET", "POST"])
def settings(class_key: str) -> Response:
    staff = as_teacher(class_key)
    classroom = staff.classroom
    form = PlanForm.like(classroom, deadline=to_local(classroom.deadline, classroom.time_zone))
    if form.validate_on_submit():
        with form.catching():
            with edit_by(staff) as edit:
                classrooms.change(edit, form.plan(edit.classroom))
            deadline = time_text(edit.classroom.deadline, edit.classroom.time_zone)
            flash(f"Saved. The deadline is {deadline}.", "success")
            return go_to("overview.overview", classroom)
    with current_database().read() as session:
        assistants = classrooms.assistants_of(session, classroom)
        has_entries = bool(last_hand_in_id(session, classroom))
    return form.render(
        "classrooms/settings.html",
        staff=staff,
        classroom=classroom,
        assistants=assistants,
        has_entries=has_entries,
    )


@blueprint.post("/<class_key>/assistants")
@action(as_teacher, then="setup.settings")
def set_assistant(edit: Edit) -> str:
    assists = "remove" not in request.form
    try:
        classrooms.set_assistant(edit, request.form.get("account", ""), assists)
    except NotFoundError:
        raise InvalidError("No account has that name. Ask your assistant to register first.") from None
    return "Added. They will find this class under Classes." if assists else "Removed."


@blueprint.post("/<class_key>/delete")
def delete(class_key: str) -> Response:
    staff = as_teacher(class_key)
    if request.form.get("title", "").strip() != staff.classroom.title:
        flash("Nothing was deleted. Type the title exactly to confirm.", "error")
        return go_to("setup.settings", staff.classroom)
    classrooms.erase_drafts(current_database(), staff.classroom)
    with edit_by(staff) as edit:
        classrooms.erase(edit)
    current_database().scrub()
    flash("Deleted, with every student, entry and result.", "success")
    return redirect(url_for("join.index"), 303)


def _create(form: PlanForm, model: Classroom | None) -> Response:
    if form.validate_on_submit():
        with form.catching():
            classroom = classrooms.create(
                current_database(), signed_in_account(), form.plan(), utc_now(), model
            )
            return go_to("overview.overview", classroom)
    return form.render("classrooms/new.html", model=model)


def _in_a_week() -> object:
    return (utc_now() + timedelta(weeks=1)).replace(hour=17, minute=0)
