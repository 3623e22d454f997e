"""Signing in and out, and making an account."""

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import PasswordField, StringField
from wtforms.validators import InputRequired

from hill.accounts import accounts
from hill.errors import NotFoundError
from hill.web.context import current_database
from hill.web.forms import Form, next_url
from hill.web.login import browser_identity, end_session, start_session

blueprint = Blueprint("accounts", __name__)

PASSWORD_HINT = f"At least {accounts.PASSWORD_CHARACTERS[0]} characters."


class SignInForm(Form):
    name = StringField("Name", [InputRequired()])
    password = PasswordField("Password", [InputRequired()])


class RegisterForm(Form):
    name = StringField("Name", [InputRequired()], description="Shown beside your warriors as verified.")
    password = PasswordField("Password", [InputRequired()], description=PASSWORD_HINT)


@blueprint.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    form = SignInForm()
    if form.validate_on_submit():
        with form.catching():
            who = browser_identity().submitter
            start_session(accounts.sign_in(current_database(), form.name.data, form.password.data, who))
            return redirect(next_url(url_for("hills.home")), 303)
    return form.render("accounts/sign_in.html")


@blueprint.route("/register", methods=["GET", "POST"])
def register() -> ResponseReturnValue:
    return _register(None, next_url(url_for("hills.home")))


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


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    end_session()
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
            return redirect(then, 303)
    return form.render("accounts/register.html", is_setup=bool(setup_token))
