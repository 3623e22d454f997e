"""Confirm an address, or stop its follow-up mail. Only POST acts, since mail scanners fetch every link."""

from flask import Blueprint, render_template, request
from flask.blueprints import BlueprintSetupState

from hill.mail.subscribers import Wish, grant, subscriber_for
from hill.models.base import utc_now
from hill.web.context import current_database

blueprint = Blueprint("mail", __name__, url_prefix="/mail")


@blueprint.record
def _needs_no_csrf_token(state: BlueprintSetupState) -> None:
    """The link is the proof, and a mail client's one-click POST (RFC 8058) carries nothing else."""
    state.app.extensions["csrf"].exempt(blueprint)


@blueprint.route("/confirm/<token>", methods=["GET", "POST"])
def confirm(token: str) -> str:
    return _page(token, Wish.CONFIRM)


@blueprint.route("/unsubscribe/<token>", methods=["GET", "POST"])
def unsubscribe(token: str) -> str:
    return _page(token, Wish.UNSUBSCRIBE)


def _page(token: str, wish: Wish) -> str:
    is_done = request.method == "POST"
    with current_database().write() as session:
        subscriber_for(session, token, wish)
        if is_done:
            grant(session, token, wish, utc_now())
    return render_template("mail/wish.html", confirming=wish is Wish.CONFIRM, is_done=is_done)
