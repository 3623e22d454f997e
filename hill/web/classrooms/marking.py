"""The teacher's warriors, and how marks are given."""

from dataclasses import replace

from flask import Blueprint, flash, make_response, render_template, request
from werkzeug import Response
from wtforms import FloatField, SelectField, TextAreaField
from wtforms.validators import InputRequired

from hill.classrooms import handouts
from hill.classrooms.code import Assembled
from hill.classrooms.roles import Edit, Staff
from hill.errors import BadWarriorError, InvalidError
from hill.storage.models import Use
from hill.tournaments.model import Setup, Threshold
from hill.web.classrooms.request_context import (
    action,
    as_staff,
    as_teacher,
    edit_by,
    go_to,
    staff_page,
    visit,
)
from hill.web.context import current_database
from hill.web.forms import Form, SettingsForm

blueprint = Blueprint("marking", __name__, url_prefix="/classes/<class_key>")

USES = {
    Use.OPPONENT: "Opponent, which students may read",
    Use.SECRET_OPPONENT: "Opponent, with its code kept secret",
    Use.STARTER: "Starter code, to begin from",
    Use.KNOWN: "Known warrior, to look for copies of",
}


class HandoutForm(Form):
    use = SelectField("Use", choices={use.value: text for use, text in USES.items()})
    source = TextAreaField(default="")


class RankMarksForm(SettingsForm):
    first_place = FloatField("First place", [InputRequired()])
    last_place = FloatField("Last place", [InputRequired()])


@blueprint.get("/marks")
def marks(class_key: str) -> Response:
    return _page(as_staff(class_key))


@blueprint.post("/marks")
def add_handouts(class_key: str) -> Response:
    staff, form = as_teacher(class_key), HandoutForm()
    if form.validate_on_submit():
        with form.catching():
            given = _sent_warriors(staff.classroom.setup, form.source.data or "")
            with edit_by(staff) as edit:
                for assembled in given:
                    handouts.add_handout(edit, assembled, Use(form.use.data))
            flash(f"Added {given[0].name if len(given) == 1 else f'{len(given)} warriors'}.", "success")
            return go_to("marking.marks", staff.classroom)
    return _page(staff, form)


@blueprint.get("/warriors/<int:handout_id>")
def handout(class_key: str, handout_id: int) -> str:
    found = visit(class_key)
    with current_database().read() as session:
        uses = tuple(Use) if found.staff else handouts.READABLE
        shown = handouts.find_handout(session, found.classroom, handout_id, uses)
    return render_template("classrooms/handout.html", **vars(found), handout=shown)


@blueprint.post("/warriors/<int:handout_id>/removal")
@action(as_teacher, then="marking.marks")
def remove_handout(edit: Edit, handout_id: int) -> str:
    handouts.remove_handout(edit, handouts.find_handout(edit.session, edit.classroom, handout_id, tuple(Use)))
    return "Removed."


@blueprint.post("/marks/rank")
def set_rank_marks(class_key: str) -> Response:
    staff = as_teacher(class_key)
    form = RankMarksForm(obj=staff.classroom.setup.marking)
    if form.validate_on_submit():
        with form.catching():
            with edit_by(staff) as edit:
                places = {"first_place": form.first_place.data, "last_place": form.last_place.data}
                handouts.set_marking(edit, replace(edit.classroom.setup.marking, **places))
            flash("Saved.", "success")
            return go_to("marking.marks", staff.classroom)
    return _page(staff, rank_form=form)


@blueprint.post("/marks/thresholds")
@action(as_teacher, then="marking.marks")
def set_threshold(edit: Edit) -> str:
    """Add, replace or remove the threshold with this opponent and score. A repeated form adds nothing."""
    marking, name = edit.classroom.setup.marking, (request.form.get("opponent", ""), _number("score"))
    thresholds = [each for each in marking.thresholds if (each.opponent, each.score) != name]
    if "remove" not in request.form:
        thresholds.append(Threshold(*name, _number("marks")))
    handouts.set_marking(edit, replace(marking, thresholds=tuple(thresholds)))
    return "Saved."


def _page(staff: Staff, form: HandoutForm | None = None, rank_form: RankMarksForm | None = None) -> Response:
    with current_database().read() as session:
        listed = handouts.handouts_of(session, staff.classroom)
    opponents = [each for each in listed if each.use in handouts.OPPONENTS and each.code]
    response = make_response(
        staff_page(
            "marks",
            staff,
            form=form or HandoutForm(formdata=None),
            rank_form=rank_form or RankMarksForm(formdata=None, obj=staff.classroom.setup.marking),
            handouts=listed,
            opponents=opponents,
        )
    )
    if refused := form or rank_form:
        response.status_code = refused.refusal.status if refused.refusal else 422
    return response


def _sent_warriors(setup: Setup, pasted: str) -> list[Assembled]:
    given = [handouts.assemble_where_possible(setup, pasted)] if pasted.strip() else []
    for file in filter(None, request.files.getlist("files")[: handouts.MAX_HANDOUTS + 1]):
        try:
            given.append(handouts.assemble_where_possible(setup, file.read()))
        except BadWarriorError as failure:
            raise InvalidError(f"Nothing was added. {file.filename}, {failure.errors[0]}") from None
    if not given:
        raise InvalidError("Paste a warrior, or choose some files.")
    return given


def _number(name: str) -> float:
    if (number := request.form.get(name, type=float)) is None:
        raise InvalidError(f"Give a number for {name.replace('_', ' ')}.")
    return number
