"""The operator's view of the queue."""

from flask import Blueprint, render_template

from hill.web.api.monitoring import current_status
from hill.web.login import operator_required

blueprint = Blueprint("monitoring", __name__, url_prefix="/operator")


@blueprint.get("/queue")
@operator_required
def queue() -> str:
    return render_template("operator/queue.html", status=current_status())
