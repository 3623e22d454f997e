"""Turn every error into a response of one shape: JSON under /api, and a page elsewhere."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

from apiflask import APIFlask, HTTPError
from flask import Request, Response, make_response, render_template, request
from pydantic import ConfigDict, Field
from sqlalchemy.exc import OperationalError
from werkzeug.exceptions import HTTPException

import mars
from hill.errors import (
    BadWarriorError,
    HillError,
    InvalidError,
    StorageError,
    TryLaterError,
    UnconfirmedError,
)
from hill.reports.base import Documented
from hill.storage.database import explain_outage

OUTAGE_RETRY_SECONDS = 5


class Problem(Documented):
    message: str
    line: int | None = None
    text: str = ""
    """The line of Redcode, or the name of the field, that is at fault."""

    @classmethod
    def of(cls, diagnostic: mars.Diagnostic) -> Self:
        return cls(message=diagnostic.message, line=diagnostic.line, text=diagnostic.text)


class Refusal(Documented):
    # APIFlask builds one without arguments for the OpenAPI document.
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    message: str = ""
    errors: list[Problem] = Field(default=[])
    """Never empty."""
    warnings: list[Problem] = Field(default=[])
    """The assembler's, which often explain its errors."""


class ExplainingRequest(Request):
    """Says what is wrong with a JSON body. Flask hides that, and takes deep nesting for its own fault."""

    def get_json(self, force: bool = False, silent: bool = False, cache: bool = True) -> Any:
        try:
            return super().get_json(force, silent, cache)
        except RecursionError:
            raise InvalidError("The body's JSON is nested too deeply.") from None

    def on_json_loading_failed(self, e: ValueError | None) -> Any:
        if e is None:  # the wrong Content-Type
            return super().on_json_loading_failed(e)
        raise InvalidError(f"The body is not JSON: {e}.")


def init_app(app: APIFlask) -> None:
    app.request_class = ExplainingRequest
    app.config["HTTP_ERROR_SCHEMA"] = app.config["VALIDATION_ERROR_SCHEMA"] = Refusal

    @app.errorhandler(BadWarriorError)
    def refused_by_assembler(error: BadWarriorError) -> Response:
        errors, warnings = map(Problem.of, error.errors), map(Problem.of, error.warnings)
        return refusal(error.status, str(error), errors=errors, warnings=warnings)

    @app.errorhandler(UnconfirmedError)
    def ask_to_confirm(error: UnconfirmedError) -> Response:
        if request.path.startswith("/api/"):
            losses = [Problem(message=loss) for loss in error.losses]
            return refusal(
                error.status, f"{error} To go on, send it again with `confirm` true.", errors=losses
            )
        page = render_template("confirm.html", error=error, uploads=list(_uploads()))
        return make_response(page, error.status, {"Cache-Control": "no-store"})

    @app.errorhandler(HillError)
    def refused_by_hill(error: HillError) -> Response:
        response = refusal(error.status, str(error))
        if isinstance(error, TryLaterError):
            response.retry_after = error.retry_after_seconds
        return response

    @app.errorhandler(OperationalError)
    def database_is_out(error: OperationalError) -> Response:
        app.logger.error("The database failed: %s", error)
        response = refusal(StorageError.status, str(explain_outage(error)))
        response.retry_after = OUTAGE_RETRY_SECONDS
        return response

    @app.errorhandler(HTTPError)
    def refused_by_schema(error: HTTPError) -> Response:
        response = refusal(error.status_code, error.message or "", errors=_field_problems(error.detail))
        response.headers.extend(error.headers)
        return response

    app.register_error_handler(HTTPException, refuse_as_flask_would)


def refuse_as_flask_would(error: HTTPException) -> Response:
    response = refusal(error.code or 500, error.description or error.name)
    response.headers.extend(header for header in error.get_headers() if header[0] != "Content-Type")
    return response


def refusal(
    status: int, message: str, errors: Iterable[Problem] = (), warnings: Iterable[Problem] = ()
) -> Response:
    body = Refusal(
        message=message, errors=list(errors) or [Problem(message=message)], warnings=list(warnings)
    )
    if request.path.startswith(("/api/", "/healthz")):
        return make_response(body.model_dump(), status)
    source = _posted_source()
    page = render_template("error.html", status=status, refusal=body, source=source)
    return make_response(page, status, {"Cache-Control": "no-store"} if source else {})


def _uploads() -> Iterator[tuple[str, str, str]]:
    """Each uploaded file's field, name and contents in base64, so that it can be sent again."""
    for name, file in request.files.items(multi=True):
        if file.filename:
            file.seek(0)
            yield name, file.filename, b64encode(file.read()).decode()


def _posted_source() -> str:
    """The code in a refused form, which may exist nowhere else."""
    try:
        return request.form.get("source", "")
    except HTTPException:  # the body is too large
        return ""


def _field_problems(detail: Any, name: str = "") -> Iterator[Problem]:
    """APIFlask nests its messages by location and field."""
    if isinstance(detail, Mapping):
        for field, nested in detail.items():
            yield from _field_problems(nested, str(field))
    else:
        yield from (Problem(message=str(message), text=name) for message in detail)
