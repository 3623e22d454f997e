"""What every page with a form shares. Start at Form."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import Response, make_response, render_template, request
from flask_wtf import FlaskForm

from hill.errors import HillError, TryLaterError


class Form(FlaskForm):  # type: ignore[misc]
    """A form that shows a HillError above its fields, and keeps what was typed."""

    refusal: HillError | None = None

    @contextmanager
    def catching(self) -> Iterator[None]:
        try:
            yield
        except HillError as error:
            self.refusal = error

    def render(self, template: str, **values: object) -> Response:
        status = self.refusal.status if self.refusal else 422 if self.errors else 200
        response = make_response(render_template(template, form=self, **values), status)
        if isinstance(self.refusal, TryLaterError):
            response.retry_after = self.refusal.retry_after_seconds
        return response


def next_url(default: str) -> str:
    """The `next` in the query string, if it is a page of this site."""
    target = request.args.get("next", "")
    # Browsers read a backslash as a slash, and drop tabs and line ends.
    is_local = target.startswith("/") and not target.startswith("//") and "\\" not in target
    return target if is_local and target.isprintable() else default
