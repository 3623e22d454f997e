"""The evolver's page, and the operator's controls for its world."""

from flask import Blueprint, Response, flash, redirect, request, url_for
from werkzeug import Response as Redirect
from wtforms import FloatField
from wtforms.validators import NumberRange, Optional

from hill.reports import evolver_store
from hill.reports.evolver import Levels
from hill.storage.models.base import utc_now
from hill.web.context import current_database
from hill.web.forms import Form
from hill.web.login import operator_required

blueprint = Blueprint("evolver_pages", __name__, url_prefix="/evolver")

SHARE = [Optional(), NumberRange(0, 1)]


class LevelsForm(Form):
    food = FloatField("Food", SHARE)
    oxygen = FloatField("Oxygen", SHARE)
    nutrients = FloatField("Nutrients", SHARE)

    @property
    def levels(self) -> Levels:
        fields = self.food, self.oxygen, self.nutrients
        return {field.name: field.data for field in fields if field.data is not None}


@blueprint.get("")
def page() -> Response:
    return _render(LevelsForm())


@blueprint.post("/world/pause")
@operator_required
def pause() -> Redirect:
    with current_database().write() as session:
        evolver_store.steer(session, paused=request.form.get("paused") == "yes")
    return redirect(url_for(".page", _anchor="world"), 303)


@blueprint.post("/world/levels")
@operator_required
def set_levels() -> Response | Redirect:
    form = LevelsForm()
    if not form.validate_on_submit():
        return _render(form)
    with current_database().write() as session:
        evolver_store.steer(session, levels=form.levels)
    if form.levels:
        flash("The world takes the new levels with its next report.", "success")
    return redirect(url_for(".page"), 303)


def _render(form: LevelsForm) -> Response:
    with current_database().read() as session:
        progress = evolver_store.latest_progress(session, utc_now())
        world = evolver_store.latest_world(session, utc_now())
    hills = progress.hills if progress else []
    chosen = [hill for hill in hills if hill.key == request.args.get("hill")]
    shown = next(iter([*chosen, *(hill for hill in hills if hill.curve), *hills]), None)
    return form.render("evolver/page.html", progress=progress, shown=shown, world=world)
