"""Lead a visitor back to their form after signing in, and never to an address that only takes a POST."""

from urllib.parse import urlsplit

from flask import Flask, Response, current_app, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import MethodNotAllowed

from hill.web.errors import refuse_as_flask_would
from hill.web.security import API_PREFIX


def init_app(app: Flask) -> None:
    app.jinja_env.globals["page_to_return_to"] = page_to_return_to
    app.after_request(_return_to_the_form)
    app.register_error_handler(MethodNotAllowed, _show_the_nearest_page)


def page_to_return_to() -> str:
    """This page or, in the answer to a form, the page that the form was on."""
    if request.method != "POST":
        return request.script_root + request.full_path.removesuffix("?")
    came_from = urlsplit(request.referrer or "")
    # A proxy may rewrite the Host, so only the path is taken, and that cannot lead off this site.
    if not came_from.path.startswith(f"{request.script_root}/") or came_from.path.startswith(("//", "/\\")):
        return request.script_root + _nearest_page()
    return f"{came_from.path}?{came_from.query}".removesuffix("?")


def _return_to_the_form(response: Response) -> Response:
    sign_in = urlsplit(response.location or "")
    if request.method == "POST" and sign_in.path == url_for("accounts.sign_in") and "next=" in sign_in.query:
        flash("You had been signed out, so nothing was changed. Sign in, and send it again.", "warning")
        response.location = url_for("accounts.sign_in", next=page_to_return_to())
    return response


def _show_the_nearest_page(error: MethodNotAllowed) -> ResponseReturnValue:
    if request.method != "GET" or request.path.startswith(API_PREFIX):
        return refuse_as_flask_would(error)
    flash("That address is only for sending a form, so opening it changed nothing.", "info")
    return redirect(request.script_root + _nearest_page(), 303)


def _nearest_page() -> str:
    """The longest start of this request's path that a browser can open."""
    routes, path = current_app.url_map.bind(""), request.path
    while path and not routes.test(path, "GET"):
        path = path.rpartition("/")[0]
    return path or "/"
