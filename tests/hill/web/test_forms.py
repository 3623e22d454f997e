"""A stale tab undoes no newer save, and a form asks before it destroys something."""

import pytest
from flask import redirect, render_template_string, request
from playwright.sync_api import expect
from wtforms import BooleanField, FloatField, IntegerField, SelectField, SelectMultipleField, TextAreaField
from wtforms.validators import InputRequired, Optional

from hill.errors import require_agreement
from hill.web.app import create_app
from hill.web.forms import SettingsForm, posted_agreement
from testbed.servers import serving

PAGE = """{% extends "base.html" %}{% from "widgets/forms.html" import form_top %}
{% block content %}<form method="post">{{ form_top(form) }}
{% for field in form if field.name != "csrf_token" %}{{ field.label }}{{ field }}{% endfor %}
<button>Save</button></form>{% endblock %}"""
FIRST = {"size": 10, "food": 1, "ranking": "mean", "melee": None, "notes": "a\nb", "cores": (80,)}
NEWER = {"size": 12, "food": 2.5, "ranking": "best", "melee": True, "notes": "c", "cores": [80, 800]}


class ExampleForm(SettingsForm):
    size = IntegerField("Size", [InputRequired()])
    food = FloatField("Food")
    ranking = SelectField("Ranking", choices={"mean": "Mean", "best": "Best result", "last": "Last"})
    melee = BooleanField("Melee")
    notes = TextAreaField("Notes")
    cores = SelectMultipleField("Cores", choices={80: "nano", 800: "tiny"}, coerce=int)


@pytest.fixture
def stored(database, page):
    """The saved values, with their form open in the page."""
    app, values = create_app(database), dict(FIRST)

    @app.route("/example", methods=["GET", "POST"])
    def example():
        form = ExampleForm(data=values)
        if form.validate_on_submit():
            with form.catching():
                lost = range(form.size.data + 1, values["size"] + 1)
                require_agreement(
                    [f"The warrior at <b>{rank}</b> leaves." for rank in lost], posted_agreement()
                )
                values.update({name: form[name].data for name in values})
                return redirect("/", 303)
        return render_template_string(PAGE, form=form)

    with serving(app) as url:
        page.goto(f"{url}/example?tab=2")
        yield values


def press(page, name):
    with page.expect_navigation():
        page.get_by_text(name, exact=True).click()


def test_fields_that_were_left_alone_keep_a_newer_save(page, stored):
    stored.update(NEWER, notes=FIRST["notes"])
    page.get_by_label("Notes").fill("mine")
    press(page, "Save")
    assert stored == NEWER | {"notes": "mine"}


def test_a_field_that_both_changed_is_refused_once(page, stored):
    stored.update(NEWER)
    page.get_by_label("Ranking").select_option("last")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("the page: Ranking is now “Best result”. To replace")
    assert stored == NEWER
    press(page, "Save")
    assert stored == NEWER | {"ranking": "last"}


def test_a_loss_is_named_first_and_then_the_whole_form_is_saved(page, stored):
    page.get_by_label("Size").fill("9")
    page.get_by_label("Notes").fill('\n"é"\n')
    press(page, "Save")
    expect(page.locator("main li")).to_have_text(["The warrior at <b>10</b> leaves."])
    expect(page.get_by_role("link", name="Cancel")).to_have_attribute("href", "/example?tab=2")
    assert stored == FIRST
    stored["food"] = 7  # saved elsewhere while the question was open
    press(page, "Yes, go on")
    assert (stored["size"], stored["food"], stored["notes"]) == (9, 7, '\r\n"é"\r\n')


def test_an_uploaded_file_survives_the_question(database, page):
    app, received = create_app(database), []
    form = """{% from "widgets/forms.html" import csrf %}<form method="post" enctype="multipart/form-data">
    {{ csrf() }}<input type="file" name="roster"><input type="file" name="unused">
    <button>Save</button></form>"""

    @app.route("/example", methods=["GET", "POST"])
    def example():
        if file := request.files.get("roster"):
            received.append((file.filename, file.read()))
            require_agreement(["Two students leave."], posted_agreement())
        return render_template_string(form)

    with serving(app) as url:
        page.goto(f"{url}/example")
        upload = {"name": "é.csv", "mimeType": "text/csv", "buffer": bytes(range(256))}
        page.locator("[name=roster]").set_input_files(upload)
        press(page, "Save")
        expect(page.get_by_text("Choose é.csv again")).to_be_hidden()
        press(page, "Yes, go on")
    assert received == [("é.csv", bytes(range(256)))] * 2


def test_a_number_that_a_stale_tab_left_empty_keeps_the_newer_value(client):
    class SizeForm(SettingsForm):
        size = IntegerField("Size", [Optional()])

    posted = {"size": "", "shown": '{"size": ""}'}
    with client.application.test_request_context(method="POST", data=posted):
        form = SizeForm(data={"size": 7}, meta={"csrf": False})
        assert form.validate(), form.errors
        assert form.size.data == 7
