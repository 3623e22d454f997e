"""Put the API's blueprints on the application."""

from apiflask import APIFlask
from flask import Response, request

from hill.web.api import accounts, challenges, docs, evolver, hills, limits, matches, operating, warriors
from hill.web.security import API_PREFIX


def init_app(app: APIFlask) -> None:
    limits.init_app(app)
    docs.init_app(app)
    for area in (hills, challenges, warriors, matches, accounts, operating, evolver, docs):
        app.register_blueprint(area.blueprint)
    app.after_request(_forbid_caching)


def _forbid_caching(response: Response) -> Response:
    """Forbid caching of API answers. They depend on who asks, and may hold private source or a secret."""
    if request.path.startswith(API_PREFIX):
        response.headers.setdefault("Cache-Control", "no-store")
    return response
