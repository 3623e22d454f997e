"""The evolver's page, and the operator's controls for its world."""

from flask import Blueprint, Response, flash, redirect, request, url_for
from werkzeug import Response as Redirect
from wtforms import FloatField
from wtforms.validators import NumberRange, Optional

from hill.errors import NotFoundError
from hill.reports import evolver_store
from hill.reports.evolver import Levels
from hill.storage.models.base import utc_now
from hill.web.context import current_database
from hill.web.forms import Form, posted_agreement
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


@blueprint.get("/hills/<key>/champion.red")
def champion(key: str) -> Response:
    with current_database().read() as session:
        progress = evolver_store.latest_progress(session, utc_now())
    for hill in progress.hills if progress else []:
        if hill.key == key and hill.champion_source:
            return Response(hill.champion_source, mimetype="text/plain")
    raise NotFoundError("The evolver has no champion for this hill.")


@blueprint.post("/world/pause")
@operator_required
def pause() -> Redirect:
    with current_database().write() as session:
        evolver_store.pause(session, request.form.get("paused") == "yes")
    return redirect(url_for(".page", _anchor="world"), 303)


@blueprint.post("/world/levels")
@operator_required
def set_levels() -> Response | Redirect:
    form = LevelsForm()
    if not form.validate_on_submit():
        return _render(form)
    if not form.levels:
        flash("No level was given, so nothing has changed.", "warning")
        return redirect(url_for(".page"), 303)
    with current_database().write() as session:
        evolver_store.set_levels(session, form.levels, utc_now(), posted_agreement())
    given = ", ".join(f"{name} {level:g}" for name, level in form.levels.items())
    flash(f"The world takes these levels with its next report: {given}.", "success")
    return redirect(url_for(".page"), 303)


@blueprint.post("/world/new")
@operator_required
def start_new_world() -> Redirect:
    with current_database().write() as session:
        evolver_store.start_new_world(session, utc_now(), posted_agreement())
    flash("The world ends with its next report, and a new one begins.", "success")
    return redirect(url_for(".page"), 303)


def _render(form: LevelsForm) -> Response:
    with current_database().read() as session:
        progress = evolver_store.latest_progress(session, utc_now())
        world = evolver_store.latest_world(session, utc_now())
    hills = progress.hills if progress else []
    chosen = [hill for hill in hills if hill.key == request.args.get("hill")]
    shown = next(iter([*chosen, *(hill for hill in hills if hill.curve), *hills]), None)
    return form.render("evolver/page.html", progress=progress, shown=shown, world=world)
