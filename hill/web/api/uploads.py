"""Find the Redcode in a request, however it was sent. Start at read_upload()."""

import json
from typing import Any

from apiflask import HTTPError
from flask import request
from pydantic import Field, ValidationError
from werkzeug.datastructures import MultiDict

import mars
from hill.errors import BadWarriorError, InvalidError
from hill.web.api.paging import Asked

CURL_HINT = mars.Diagnostic(
    line=None,
    text="",
    message="the body is one line. `curl -d` strips the line ends from a file: use `--data-binary`",
)


class Upload(Asked):
    """The fields of a JSON body or a form. With a raw body, the options go in the query string."""

    source: str | bytes
    trial: bool = False
    """Fight the hill, and change nothing."""
    publish: bool = False
    """Show the source to everyone."""
    evolved: bool = False
    """Bred by a program: labelled so, published, and last in the queue."""
    replaces: list[int] = Field(default=[])
    """Your own warriors, to be killed in the same step. They stay if this one is refused."""
    password: str | None = None
    """Proves that those are yours, and is the new warrior's unless it has a `;password` line."""


def read_upload() -> Upload:
    if "password" in request.args:
        raise InvalidError("A password in a URL ends up in logs. Use a ;password line or X-Warrior-Password.")
    query, body = _fields(request.args), read_body()
    try:
        upload, if_query_won = Upload.model_validate(query | body), Upload.model_validate(body | query)
    except ValidationError as error:
        problems = {str(each["loc"][0]) if each["loc"] else "body": [each["msg"]] for each in error.errors()}
        raise HTTPError(422, "The request has a missing or wrong field.", problems) from None
    if disputed := [name for name, value in upload if value != getattr(if_query_won, name)]:
        raise InvalidError(f"The URL and the body disagree about `{disputed[0]}`. Give it once.")
    return upload


def may_have_lost_line_ends(source: str | bytes) -> bool:
    is_curls_default = request.mimetype == "application/x-www-form-urlencoded"
    return (
        is_curls_default and isinstance(source, bytes) and len(source) > 0 and not set(source) & set(b"\r\n")
    )


def read_body() -> dict[str, Any]:
    """Read the body as a form, as JSON or as Redcode. Its content decides, because clients mislabel it."""
    body = request.get_data()
    if request.mimetype == "multipart/form-data" and (request.files or request.form):
        files = [file for _, file in request.files.items(multi=True)]
        if len(files) > 1:
            raise InvalidError("Send one file at a time.")
        return _fields(request.form) | ({"source": files[0].read()} if files else {})
    if b"\n" not in body and "source" in request.form:
        return _fields(request.form)
    if (text := mars.decode(body)).lstrip().startswith("{"):  # no line of Redcode starts so
        try:
            return dict(json.loads(text))
        except (ValueError, RecursionError) as error:
            raise InvalidError(f"The body starts like JSON, but is not: {error}.") from None
    if may_have_lost_line_ends(body) and b";" in body:  # the first comment would swallow all the rest
        raise BadWarriorError([CURL_HINT])
    return {"source": body}


def _fields(values: MultiDict[str, str]) -> dict[str, Any]:
    return {name: values.getlist(name) if name == "replaces" else values[name] for name in values}
