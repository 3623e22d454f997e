"""Put the web application together."""

from importlib.metadata import version

from apiflask import APIFlask

import mars
from hill.storage.database import Database
from hill.web import errors, health, login, observing, returning, security, templating, visitors
from hill.web.api import routes as api
from hill.web.classrooms import routes as classes
from hill.web.pages import accounts, challenges, evolver, hills, learn, mail, matches, me, operator, warriors
from hill.web.repeats import guard as repeats

MAX_BODY_BYTES = 8 * mars.MAX_SOURCE_BYTES  # JSON may spend six bytes on one; a route can allow itself more


def create_app(database: Database) -> APIFlask:
    # APIFlask's own docs page loads its scripts from a CDN.
    app = APIFlask("hill.web", title="Corehill", version=version("corehill"), docs_path=None)
    app.config.update(MAX_CONTENT_LENGTH=MAX_BODY_BYTES, MAX_FORM_MEMORY_SIZE=MAX_BODY_BYTES)
    app.extensions["database"] = database  # see context.current_database()
    observing.init_app(app, database)
    errors.init_app(app)
    repeats.init_app(app)
    visitors.init_app(app)
    returning.init_app(app)
    security.init_app(app, database)
    login.init_app(app, database)
    templating.init_app(app)
    api.init_app(app)
    classes.init_app(app)
    for area in (accounts, challenges, evolver, health, hills, learn, mail, matches, me, operator, warriors):
        app.register_blueprint(area.blueprint)
    return app
