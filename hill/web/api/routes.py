"""Put the API's blueprints on the application."""

from apiflask import APIFlask

from hill.web.api import (
    accounts,
    challenges,
    docs,
    duels,
    evolver,
    hills,
    limits,
    matches,
    operating,
    warriors,
)


def init_app(app: APIFlask) -> None:
    limits.init_app(app)
    docs.init_app(app)
    for area in (hills, challenges, warriors, matches, duels, accounts, operating, evolver, docs):
        app.register_blueprint(area.blueprint)
