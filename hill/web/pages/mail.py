"""The pages behind the links in mail, and the operator's view of the outbox."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue

from hill.mail import outbox
from hill.mail.subscribers import LinkAction, apply_action, subscriber_for
from hill.monitoring.redaction import redact
from hill.storage.models.base import utc_now
from hill.storage.site_url import record_site_url
from hill.web.context import current_database
from hill.web.login import operator_required

blueprint = Blueprint("mail", __name__)


@blueprint.record
def _needs_no_csrf_token(state: BlueprintSetupState) -> None:
    """Exempt the links from CSRF. Their token is the proof, and a one-click POST (RFC 8058) has no other."""
    for view in (confirm, unsubscribe):
        state.app.extensions["csrf"].exempt(view)


@blueprint.record
def _tell_other_processes_where_links_lead(state: BlueprintSetupState) -> None:
    database = state.app.extensions["database"]
    with database.write() as session:
        record_site_url(session, database.settings)


@blueprint.route("/mail/confirm/<token>", methods=["GET", "POST"])
def confirm(token: str) -> str:
    return _page(token, LinkAction.CONFIRM)


@blueprint.route("/mail/unsubscribe/<token>", methods=["GET", "POST"])
def unsubscribe(token: str) -> str:
    return _page(token, LinkAction.UNSUBSCRIBE)


@blueprint.route("/operator/mail", methods=["GET", "POST"])
@operator_required
def undelivered() -> ResponseReturnValue:
    if request.method == "POST":
        with current_database().write() as session:
            flash(f"{outbox.retry(session, utc_now())} will be tried again.", "success")
        return redirect(url_for(".undelivered"), 303)
    with current_database().read() as session:
        backlog, mails = outbox.backlog(session), outbox.undelivered(session)
    return render_template("mail/outbox.html", backlog=backlog, mails=mails, redact=redact)


def _page(token: str, action: LinkAction) -> str:
    """Show the link's page, and act only on POST, because mail scanners fetch every link."""
    is_done = request.method == "POST"
    with current_database().write() as session:
        subscriber_for(session, token, action)
        if is_done:
            apply_action(session, token, action, utc_now())
    return render_template("mail/link.html", confirming=action is LinkAction.CONFIRM, is_done=is_done)
