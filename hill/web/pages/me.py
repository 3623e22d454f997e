"""An account's own pages: its warriors, its API tokens and its password."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import PasswordField, StringField
from wtforms.validators import InputRequired

from hill.accounts import accounts
from hill.accounts.adopting import adopt, adoptable
from hill.accounts.takeovers import offered_by, take_over
from hill.reports.history import warriors_of
from hill.storage.models.base import utc_now
from hill.web.context import current_database
from hill.web.forms import Form
from hill.web.login import browser_identity, login_required, remembered_ids, signed_in_account, start_session
from hill.web.pages.accounts import PASSWORD_HINT
from hill.web.pages.paging import requested_page

blueprint = Blueprint("me", __name__, url_prefix="/me")


class TokenForm(Form):
    label = StringField("Label", [InputRequired()], description="Where you will use it, such as “laptop”.")


class PasswordForm(Form):
    old = PasswordField("Present password", [InputRequired()])
    new = PasswordField("New password", [InputRequired()], description=PASSWORD_HINT)


@blueprint.get("")
@login_required
def warriors() -> str:
    page = requested_page()
    with current_database().read() as session:
        own = warriors_of(session, signed_in_account().id, **page.rows)
        offered = adoptable(session, browser_identity(), remembered_ids())
    return render_template("me/warriors.html", warriors=own, offered=offered, page=page.holding(len(own)))


@blueprint.post("/adopt")
@login_required
def adopt_warriors() -> ResponseReturnValue:
    """Add the ticked warriors. None is added unasked, because the browser may be shared."""
    ticked = remembered_ids().intersection(request.form.getlist("warrior", int))
    identity = browser_identity()
    with current_database().write() as session:
        added = adopt(session, identity, ticked)
    if added:
        flash(f"Warriors added to your account: {len(added)}.", "success")
    else:
        flash("Nothing was added. Tick the warriors that are yours.", "warning")
    return redirect(url_for(".warriors"), 303)


@blueprint.route("/takeover", methods=["GET", "POST"])
@login_required
def takeover() -> ResponseReturnValue:
    """Take over imported warriors. Only a POST acts, because mail scanners fetch every link."""
    database, token = current_database(), request.args.get("token", "")
    if request.method == "POST":
        account_id = signed_in_account().id
        with database.write() as session:
            taken = take_over(session, token, utc_now(), account_id=account_id)
        flash(f"Warriors added to your account: {len(taken)}.", "success")
        return redirect(url_for(".warriors"), 303)
    with database.read() as session:
        return render_template("me/takeover.html", warriors=offered_by(session, token, utc_now()))


@blueprint.route("/tokens", methods=["GET", "POST"])
@login_required
def tokens() -> ResponseReturnValue:
    database, account, form, new_token = current_database(), signed_in_account(), TokenForm(), None
    if form.validate_on_submit():
        with form.catching(), database.write() as session:
            new_token = accounts.issue_token(session, account.id, form.label.data)
    with database.read() as session:
        held = accounts.list_tokens(session, account.id)
    return form.render("me/tokens.html", tokens=held, new_token=new_token)


@blueprint.post("/tokens/<int:token_id>/revoke")
@login_required
def revoke(token_id: int) -> ResponseReturnValue:
    account = signed_in_account()
    with current_database().write() as session:
        accounts.revoke_token(session, account.id, token_id)
    flash("The token is revoked.", "success")
    return redirect(url_for(".tokens"), 303)


@blueprint.route("/password", methods=["GET", "POST"])
@login_required
def password() -> ResponseReturnValue:
    database, account, form = current_database(), signed_in_account(), PasswordForm()
    if form.validate_on_submit():
        with form.catching():
            accounts.sign_in(database, account.name, form.old.data, browser_identity().submitter)
            start_session(accounts.set_password(database, account.id, form.new.data))
            flash("Your password is changed, and every other browser is signed out.", "success")
            return redirect(url_for(".password"), 303)
    return form.render("me/password.html")
