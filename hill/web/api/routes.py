"""Put the API's blueprints on the application."""

from apiflask import APIFlask
from flask import Response, request

from hill.web.api import (
    accounts,
    challenges,
    docs,
    evolver,
    hills,
    limits,
    matches,
    monitoring,
    operating,
    warriors,
)
from hill.web.security import API_PREFIX

BLUEPRINTS = [
    hills.blueprint,
    challenges.blueprint,
    warriors.blueprint,
    matches.blueprint,
    accounts.blueprint,
    operating.blueprint,
    monitoring.blueprint,
    evolver.blueprint,
    docs.blueprint,
]


def init_app(app: APIFlask) -> None:
    limits.init_app(app)
    docs.init_app(app)
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint)
    app.after_request(_forbid_caching)


def _forbid_caching(response: Response) -> Response:
    """What an address gives depends on who asks, and may hold private source or a secret."""
    if request.path.startswith(API_PREFIX):
        response.headers.setdefault("Cache-Control", "no-store")
    return response
