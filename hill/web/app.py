"""Put the web application together."""

from importlib.metadata import version

from apiflask import APIFlask

import mars
from hill.storage.database import Database
from hill.web import errors, health, login, observing, returning, security, templating, visitors
from hill.web.api import following as following_api
from hill.web.api import notices as notices_api
from hill.web.api import routes as api
from hill.web.api import waiting
from hill.web.classrooms import routes as classes
from hill.web.pages import (
    accounts,
    challenges,
    evolver,
    following,
    hills,
    learn,
    llms,
    mail,
    matches,
    me,
    notices,
    operator,
    warriors,
)
from hill.web.repeats import guard as repeats

MAX_BODY_BYTES = 8 * mars.MAX_SOURCE_BYTES  # JSON may spend six bytes on one; a route can allow itself more


def create_app(database: Database) -> APIFlask:
    # APIFlask's own docs page loads its scripts from a CDN.
    app = APIFlask("hill.web", title="Corehill", version=version("corehill"), docs_path=None)
    app.config.update(MAX_CONTENT_LENGTH=MAX_BODY_BYTES, MAX_FORM_MEMORY_SIZE=MAX_BODY_BYTES)
    app.extensions["database"] = database  # see context.current_database()
    observing.init_app(app, database)
    waiting.init_app(app)
    errors.init_app(app)
    repeats.init_app(app)
    visitors.init_app(app)
    returning.init_app(app)
    security.init_app(app, database)
    login.init_app(app, database)
    templating.init_app(app)
    api.init_app(app)
    classes.init_app(app)
    about_hills = (challenges, evolver, following, following_api, hills, learn, llms, matches, warriors)
    about_the_server = (accounts, health, mail, me, notices, notices_api, operator)
    for area in (*about_hills, *about_the_server):
        app.register_blueprint(area.blueprint)
    return app
