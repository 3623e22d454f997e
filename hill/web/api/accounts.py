"""The API for accounts, their tokens and their own warriors."""

from datetime import datetime
from typing import Any

from apiflask import APIBlueprint

from hill.accounts import accounts, resets
from hill.reports.base import Documented
from hill.reports.history import warriors_of
from hill.storage.models.base import utc_now
from hill.web.api.hills import Careers
from hill.web.api.paging import Asked, Paged, Paging
from hill.web.context import api_identity, current_database, require_account, require_operator

blueprint = APIBlueprint("accounts_api", __name__, url_prefix="/api", tag="Accounts")


class Credentials(Asked):
    name: str
    password: str


class TokenRequest(Credentials):
    label: str = ""


class PasswordChange(Asked):
    old_password: str
    new_password: str


class Holder(Documented):
    name: str
    is_operator: bool
    created_at: datetime


class NewToken(Documented):
    token: str
    """It is shown this once."""


class NewResetLink(Documented):
    url: str
    """It is shown this once, and works once."""
    valid_hours: int


class Token(Documented):
    id: int
    label: str
    created_at: datetime


class Tokens(Paged):
    items: list[Token]


@blueprint.post("/accounts")
@blueprint.input(Credentials, arg_name="given")
@blueprint.output(Holder, status_code=201)
def register(given: Credentials) -> Holder:
    """Make an account."""
    return Holder.model_validate(
        accounts.register(current_database(), given.name, given.password, api_identity().submitter)
    )


@blueprint.post("/accounts/<int:account_id>/reset-link")
@blueprint.output(NewResetLink, status_code=201)
def issue_reset_link(account_id: int) -> NewResetLink:
    """Get a link with which an account's holder replaces a lost password. For operators only."""
    require_operator()
    database = current_database()
    with database.write() as session:
        account = accounts.account_by_id(session, account_id)
        url = resets.issue_reset_link(session, database.settings, account, utc_now())
    return NewResetLink(url=url, valid_hours=resets.RESET_HOURS)


@blueprint.post("/tokens")
@blueprint.input(TokenRequest, arg_name="given")
@blueprint.output(NewToken, status_code=201)
def issue_token(given: TokenRequest) -> NewToken:
    """Get an API token. This takes the password, so that a stolen token cannot make another."""
    account = accounts.sign_in(current_database(), given.name, given.password, api_identity().address_key)
    with current_database().write() as session:
        return NewToken(token=accounts.issue_token(session, account.id, given.label))


@blueprint.get("/me")
@blueprint.output(Holder)
def me() -> Holder:
    """Your account."""
    return Holder.model_validate(require_account())


@blueprint.put("/me/password")
@blueprint.input(PasswordChange, arg_name="given")
@blueprint.output({}, status_code=204)
def change_password(given: PasswordChange) -> None:
    """Change your password. This signs every browser out. Tokens last until they are revoked."""
    name, guesser = require_account().name, api_identity().submitter
    account = accounts.sign_in(current_database(), name, given.old_password, guesser)
    accounts.set_password(current_database(), account.id, given.new_password)


@blueprint.get("/me/warriors")
@blueprint.input(Paging, location="query", arg_name="paging")
@blueprint.output(Careers)
def my_warriors(paging: Paging) -> dict[str, Any]:
    """Your warriors and trials, newest first."""
    account = require_account()
    with current_database().read() as session:
        return paging.page(warriors_of(session, account.id, paging.fetch_limit, paging.offset))


@blueprint.get("/me/tokens")
@blueprint.input(Paging, location="query", arg_name="paging")
@blueprint.output(Tokens)
def my_tokens(paging: Paging) -> dict[str, Any]:
    """Your API tokens, without their secrets."""
    account = require_account()
    with current_database().read() as session:
        return paging.page(accounts.list_tokens(session, account.id)[paging.offset :])


@blueprint.delete("/me/tokens/<int:token_id>")
@blueprint.output({}, status_code=204)
def revoke_token(token_id: int) -> None:
    """Revoke one of your tokens."""
    account = require_account()
    with current_database().write() as session:
        accounts.revoke_token(session, account.id, token_id)
