"""Put the web application together."""

from importlib.metadata import version

from apiflask import APIFlask

import mars
from hill.storage.database import Database
from hill.web import errors, health, login, observing, security, templating
from hill.web.api import routes as api
from hill.web.classrooms import routes as classes
from hill.web.pages import accounts as accounts_pages
from hill.web.pages import challenges as challenges_pages
from hill.web.pages import evolver as evolver_pages
from hill.web.pages import hills as hills_pages
from hill.web.pages import learn as learn_pages
from hill.web.pages import mail as mail_pages
from hill.web.pages import matches as matches_pages
from hill.web.pages import me as me_pages
from hill.web.pages import operator as operator_pages
from hill.web.pages import warriors as warriors_pages

BLUEPRINTS = [
    accounts_pages.blueprint,
    evolver_pages.blueprint,
    health.blueprint,
    challenges_pages.blueprint,
    hills_pages.blueprint,
    learn_pages.blueprint,
    matches_pages.blueprint,
    me_pages.blueprint,
    operator_pages.blueprint,
    warriors_pages.blueprint,
    mail_pages.blueprint,
]

MAX_BODY_BYTES = 8 * mars.MAX_SOURCE_BYTES  # JSON may spend six bytes on one; a route can allow itself more


def create_app(database: Database) -> APIFlask:
    # APIFlask's own docs page loads its scripts from a CDN.
    app = APIFlask("hill.web", title="Corehill", version=version("corehill"), docs_path=None)
    app.config.update(MAX_CONTENT_LENGTH=MAX_BODY_BYTES, MAX_FORM_MEMORY_SIZE=MAX_BODY_BYTES)
    app.extensions["database"] = database  # see context.current_database()
    observing.init_app(app, database)
    errors.init_app(app)
    security.init_app(app, database)
    login.init_app(app, database)
    templating.init_app(app)
    api.init_app(app)
    classes.init_app(app)
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint)
    return app
