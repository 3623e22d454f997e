"""What a view needs from its surroundings: the database, and who is asking."""

from flask import Flask, current_app, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from hill.access import Identity
from hill.accounts import account_for_token
from hill.database import Database

PASSWORD_HEADER = "X-Warrior-Password"  # never a query parameter, which logs would keep


def init_app(app: Flask, database: Database) -> None:
    app.extensions["database"] = database


def current_database() -> Database:
    database: Database = current_app.extensions["database"]
    return database


def api_identity(password: str | None = None) -> Identity:
    """The API reads no cookie, so another site cannot make a browser act for its user."""
    account_id = None
    if request.authorization and request.authorization.type == "bearer":
        with current_database().read() as session:
            account = account_for_token(session, request.authorization.token or "")
        if account is None:
            raise Unauthorized(
                "The API token is unknown or revoked.", www_authenticate=WWWAuthenticate("bearer")
            )
        account_id = account.id
    password = password or request.headers.get(PASSWORD_HEADER)
    return Identity(account_id, password, network_address=request.remote_addr)
