"""Signing in and out, making an account, and replacing a lost password."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import PasswordField, StringField
from wtforms.validators import InputRequired

from hill.accounts import accounts, resets
from hill.accounts.adopting import adoptable
from hill.errors import NotFoundError
from hill.storage.models.base import utc_now
from hill.web.context import current_database
from hill.web.forms import Form, next_url
from hill.web.login import (
    browser_identity,
    browser_marks,
    end_session,
    operator_required,
    remembered_ids,
    start_session,
)

blueprint = Blueprint("accounts", __name__)

PASSWORD_HINT = f"At least {accounts.PASSWORD_CHARACTERS[0]} characters."


class SignInForm(Form):
    name = StringField("Name", [InputRequired()])
    password = PasswordField("Password", [InputRequired()])


class RegisterForm(Form):
    name = StringField("Name", [InputRequired()], description="Shown beside your warriors as verified.")
    password = PasswordField("Password", [InputRequired()], description=PASSWORD_HINT)


class ResetForm(Form):
    password = PasswordField("New password", [InputRequired()], description=PASSWORD_HINT)


@blueprint.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    form = SignInForm()
    if form.validate_on_submit():
        with form.catching():
            known_by = browser_identity().address_key, browser_marks()
            start_session(accounts.sign_in(current_database(), form.name.data, form.password.data, *known_by))
            return _go_on(url_for("hills.home"))
    return form.render("accounts/sign_in.html")


@blueprint.route("/register", methods=["GET", "POST"])
def register() -> ResponseReturnValue:
    return _register(None, url_for("hills.home"))


@blueprint.route("/setup", methods=["GET", "POST"])
def setup() -> ResponseReturnValue:
    """The one-time link that makes an operator."""
    token = request.args.get("token", "")
    with current_database().read() as session:
        if not accounts.is_setup_token(session, token):
            raise NotFoundError(
                "This link has been used or replaced. Each start prints a new one, if needed."
            )
    return _register(token, url_for("operator.hills"))


@blueprint.post("/operator/accounts/<int:account_id>/reset-link")
@operator_required
def issue_reset_link(account_id: int) -> str:
    database = current_database()
    with database.write() as session:
        account = accounts.account_by_id(session, account_id)
        link = resets.issue_reset_link(session, database.settings, account, utc_now())
    return render_template("accounts/reset_link.html", account=account, link=link, hours=resets.RESET_HOURS)


@blueprint.route("/reset", methods=["GET", "POST"])
def reset() -> ResponseReturnValue:
    """The one-time link that replaces a lost password."""
    database, token, form = current_database(), request.args.get("token", ""), ResetForm()
    with database.read() as session:
        account = resets.account_to_reset(session, token, utc_now())
    if form.validate_on_submit():
        with form.catching():
            start_session(resets.reset_password(database, token, form.password.data, utc_now()))
            flash("Your password is changed, and every other browser is signed out.", "success")
            return redirect(url_for("me.warriors"), 303)
    return form.render("accounts/reset.html", account=account)


@blueprint.get("/forget")
def forget() -> str:
    """Sign out for someone without an account, whose browser also holds drafts and warriors."""
    return render_template("accounts/forget.html")


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    end_session(current_database())
    flash("You are signed out.", "success")
    return redirect(url_for("hills.home"), 303)


def _register(setup_token: str | None, then: str) -> ResponseReturnValue:
    form = RegisterForm()
    if form.validate_on_submit():
        with form.catching():
            who = browser_identity().submitter
            account = accounts.register(
                current_database(), form.name.data, form.password.data, who, setup_token
            )
            start_session(account)
            flash(f"Welcome, {account.name}.", "success")
            return _go_on(then)
    return form.render("accounts/register.html", is_setup=bool(setup_token))


def _go_on(default_url: str) -> ResponseReturnValue:
    """Leave the form after signing in, and point out any warriors that the account could take over."""
    with current_database().read() as session:
        has_offer = bool(adoptable(session, browser_identity(), remembered_ids()))
    if has_offer:
        flash(
            "This browser has warriors that are in no account. You can add yours under My warriors.", "info"
        )
    return redirect(next_url(url_for("me.warriors") if has_offer else default_url), 303)
