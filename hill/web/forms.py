"""What every page with a form shares. Start at Form."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from textwrap import shorten
from typing import Any

from flask import Response, make_response, render_template, request
from flask_wtf import FlaskForm
from wtforms import BooleanField, Field, SelectField

from hill.errors import ConflictError, HillError, TryLaterError, UnconfirmedError

MAX_QUOTED_CHARACTERS = 80


class Form(FlaskForm):  # type: ignore[misc]
    """A form that shows a HillError above its fields, and keeps what was typed."""

    refusal: HillError | None = None

    @contextmanager
    def catching(self) -> Iterator[None]:
        try:
            yield
        except UnconfirmedError:
            raise  # it gets a page of its own
        except HillError as error:
            self.refusal = error

    def render(self, template: str, **values: object) -> Response:
        status = self.refusal.status if self.refusal else 422 if self.errors else 200
        response = make_response(render_template(template, form=self, **values), status)
        if isinstance(self.refusal, TryLaterError):
            response.retry_after = self.refusal.retry_after_seconds
        return response


class SettingsForm(Form):
    """A form that is built with stored values as its `data`, and that never undoes a newer save.

    A field that the visitor left alone keeps what is stored now. One that both have changed is refused once.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        fields = [field for field in self if field.name != "csrf_token"]
        self.shown = json.dumps({field.name: _text_of(field.object_data) for field in fields})
        """The stored values, which travel with the form so that its save can tell what was typed."""
        try:
            shown_then = dict(json.loads(request.form.get("shown", "{}")))
        except (ValueError, TypeError, RecursionError):
            shown_then = {}
        disputed = []
        for field in fields:
            stored, typed = _text_of(field.object_data), _text_of(field.data)
            then = shown_then.get(field.name, stored)
            if then != stored and typed == then:
                _reset_to_stored(field)
            elif then != stored != typed:
                disputed.append(f"{field.label.text} is now {_stored_in_words(field)}")
        if disputed:
            self.refusal = ConflictError(
                f"Nothing was saved, because this was changed after you opened the page: "
                f"{'; '.join(disputed)}. To replace that with yours, save again."
            )

    def validate(self, *arguments: Any, **options: Any) -> bool:
        return bool(super().validate(*arguments, **options)) and self.refusal is None


def _reset_to_stored(field: Field) -> None:
    """Validators and widgets read `raw_data`, so it must spell the stored value too."""
    field.data, field.raw_data = field.object_data, None
    field.process_errors = []  # they were about the posted text, such as an empty number
    field.raw_data = [field._value() if hasattr(field, "_value") else _text_of(field.data)]


def _stored_in_words(field: Field) -> str:
    if isinstance(field, BooleanField):
        return "on" if field.object_data else "off"
    text = _text_of(field.object_data)
    if isinstance(field, SelectField):
        text = next((str(label) for value, label, *_ in field.iter_choices() if str(value) == text), text)
    return f"“{shorten(text, MAX_QUOTED_CHARACTERS, placeholder='…')}”" if text else "empty"


def _text_of(value: object) -> str:
    """A field's value in a form that survives a trip through the browser."""
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M}"
    if isinstance(value, list | tuple | set | frozenset):
        return ", ".join(sorted(map(str, value)))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None or value is False else str(value).replace("\r\n", "\n")


def posted_agreement() -> str | None:
    """What the visitor agreed to lose, on the page that an UnconfirmedError showed."""
    return request.form.get("agreement")


def next_url(default: str) -> str:
    """The `next` in the query string, if it is a page of this site."""
    target = request.args.get("next", "")
    # Browsers read a backslash as a slash, and drop tabs and line ends.
    is_local = target.startswith("/") and not target.startswith("//") and "\\" not in target
    return target if is_local and target.isprintable() else default
