"""Visit every route of the site as some person. Start at walk()."""

import html
import re
from itertools import product

from flask.testing import FlaskClient

from hill.accounts import accounts
from hill.web.app import create_app

PASSWORD = "correct-horse-battery"


class Browser(FlaskClient):
    """A test client that sends the CSRF token with every request, as the site's forms and scripts do."""

    token = None

    def open(self, *args, **options):
        if self.token is None:
            self.token = re.search(r'name="csrf-token" content="(.+?)"', super().open("/sign-in").text)[1]
        if args and isinstance(args[0], str):
            options["headers"] = {"X-CSRFToken": self.token} | dict(options.get("headers") or {})
        return super().open(*args, **options)


def hidden_fields(page):
    """The hidden fields of a page's forms. Where several have one name, the last counts."""
    found = re.findall(r'<input type="hidden" name="(.+?)" value="(.*?)"', page, re.DOTALL)
    return {name: html.unescape(value) for name, value in found}


def make_account(database, name, operator=False):
    with database.write() as session:
        token = accounts.issue_setup_token(session) if operator else None
    return accounts.register(database, name, PASSWORD, "test", token)


def browser_of(database, account=None, app=None):
    """A stranger's browser, or one that is signed in to the account."""
    app = app or create_app(database)
    browser = Browser(app, app.response_class)
    if account:
        with browser.session_transaction() as session:
            session["_user_id"] = account.login_id
    return browser


def walk(browser, values, methods=("GET", "POST", "PUT", "PATCH", "DELETE"), only=None, **options):
    """Yields (method, url, response) for each rule, filled in with every combination of the values.

    `values` maps a URL argument's name, or "blueprint.name" where the name is ambiguous, to a list.
    `values["?endpoint"]` lists query strings, as dicts, to try as well. The options go to each request.
    `only(rule)` narrows the walk.
    """
    # Signing out would turn the rest of the walk into a stranger's.
    rules = [
        rule for rule in browser.application.url_map.iter_rules() if rule.endpoint != "accounts.sign_out"
    ]
    for method, rule in product(methods, rules):
        if method not in rule.methods or (only and not only(rule)):
            continue
        names = sorted(rule.arguments - set(rule.defaults or ()))
        choices = [_values_for(rule, name, values) for name in names]
        for chosen, query in product(product(*choices), [{}, *values.get(f"?{rule.endpoint}", [])]):
            url = rule.build(dict(zip(names, chosen, strict=True)) | (rule.defaults or {}) | query)[1]
            yield method, url, browser.open(url, method=method, buffered=True, **options)


def _values_for(rule, name, values):
    area = rule.endpoint.rpartition(".")[0] or rule.endpoint
    found = values.get(f"{area}.{name}") or values.get(name)
    assert found, f"No value for <{name}> in {rule}. Add one to tests/support/scene.py."
    return found
