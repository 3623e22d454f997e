"""The operator's page for the places that notices go to."""

from flask import Blueprint, flash, redirect, url_for
from flask.typing import ResponseReturnValue
from wtforms import BooleanField, PasswordField, SelectField, StringField
from wtforms.validators import InputRequired

from hill.koth.hills import list_hills
from hill.notices.targets import add_target, delete_target, list_targets, queue_test
from hill.storage.models.base import utc_now
from hill.web.context import current_database
from hill.web.forms import Form, posted_agreement
from hill.web.login import operator_required

blueprint = Blueprint("notices", __name__, url_prefix="/operator/notices")


class TargetForm(Form):
    # As a password, it is neither sent back with a refusal nor kept in the browser's form history.
    url = PasswordField(
        "Address",
        [InputRequired()],
        description="A Discord or Slack webhook's URL, matrixs://TOKEN@HOST/#ROOM, or jsons://HOST/PATH for "
        "any other webhook. It is never shown again.",
    )
    label = StringField("Label", description="To tell it from the others, such as the room's name.")
    hill = SelectField("Hill", default="", validate_choice=False)
    kings_only = BooleanField("Only new kings, not every entrant")


@blueprint.route("", methods=["GET", "POST"])
@operator_required
def targets() -> ResponseReturnValue:
    database, form = current_database(), TargetForm()
    if form.validate_on_submit():
        with form.catching():
            add_target(database, form.url.data, form.label.data or "", form.hill.data, form.kings_only.data)
            flash("The target is added. Send it a test.", "success")
            return redirect(url_for(".targets"), 303)
    with database.read() as session:
        form.hill.choices = [("", "Every hill"), *((hill.key, hill.key) for hill in list_hills(session))]
        return form.render("operator/notices.html", targets=list_targets(session))


@blueprint.post("/<int:target_id>/test")
@operator_required
def test(target_id: int) -> ResponseReturnValue:
    with current_database().write() as session:
        queue_test(session, target_id, utc_now())
    flash("A test is on its way. Reload this page in a few seconds to see whether it arrived.", "success")
    return redirect(url_for(".targets"), 303)


@blueprint.post("/<int:target_id>/delete")
@operator_required
def delete(target_id: int) -> ResponseReturnValue:
    with current_database().write() as session:
        delete_target(session, target_id, posted_agreement())
    flash("The target is deleted.", "success")
    return redirect(url_for(".targets"), 303)
