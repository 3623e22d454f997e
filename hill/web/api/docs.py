"""The OpenAPI document, and the page that shows it from our own files."""

from typing import Any

from apiflask import APIBlueprint, APIFlask
from flask import render_template
from pydantic import BaseModel

from hill.web.context import PASSWORD_HEADER
from hill.web.errors import Refusal
from hill.web.repeats.keys import KEY_HEADER, MAX_KEY_CHARACTERS

blueprint = APIBlueprint("docs_api", __name__, url_prefix="/api", enable_openapi=False)

DESCRIPTION = """\
Reading and submitting need no account. A token signs a warrior with its account's name, and opens that
account's private source. Without an account, a warrior's `;password` or its secret does the same.

Lists take `offset` and `limit`, and answer with `next_offset`. Every refusal is a `Refusal`, and a 429
says in `Retry-After` how many seconds to wait.
"""
SCHEMAS = "#/components/schemas/"
KEY_PARAMETER = {
    "name": KEY_HEADER,
    "in": "header",
    "description": "A new UUID. For a day, a repeat with it changes nothing and gets the first answer.",
    "schema": {"type": "string", "minLength": 1, "maxLength": MAX_KEY_CHARACTERS},
}


def init_app(app: APIFlask) -> None:
    app.description = DESCRIPTION
    app.config.update(
        OPENAPI_VERSION="3.1.0",  # the version of JSON Schema that pydantic writes
        AUTO_SERVERS=False,  # the document is cached, and would keep the first visitor's Host
        AUTO_404_RESPONSE=False,
        AUTO_VALIDATION_ERROR_RESPONSE=False,
        SECURITY_SCHEMES={
            "token": {"type": "http", "scheme": "bearer"},
            "password": {"type": "apiKey", "in": "header", "name": PASSWORD_HEADER},
        },
    )
    app.spec_processor(_complete)


@blueprint.get("/docs")
def page() -> str:
    return render_template("api_docs.html")


def answers_with(description: str, *media_types: str) -> dict[int | str, dict[str, Any]]:
    """The `responses` of a view that answers with no model."""
    return {200: {"description": description, "content": {each: {} for each in media_types}}}


def takes(model: type[BaseModel], *, raw_too: bool = False) -> dict[str, Any]:
    """The `extensions` of a view that reads its own body. With a raw body, the other fields are the query."""
    schema = model.model_json_schema()
    operation: dict[str, Any] = {"requestBody": {"content": {"application/json": {"schema": schema}}}}
    if raw_too:
        fields = schema["properties"]
        file = {"source": {"type": "string", "format": "binary"}}
        operation["requestBody"]["content"] |= {
            "text/plain": {"schema": {"type": "string"}},
            "multipart/form-data": {"schema": schema | {"properties": fields | file}},
        }
        operation["parameters"] = [
            {"name": name, "in": "query", "description": field.get("description", ""), "schema": field}
            for name, field in fields.items()
            if name not in ("source", "password")
        ]
    return {"x-takes": operation}


def takes_one_of(name: str, *words: str) -> dict[str, Any]:
    """The `extensions` of a view with `any(...)` in its path, which APIFlask describes as any string."""
    schema = {"type": "string", "enum": list(words)}
    return {"x-takes": {"parameters": [{"name": name, "in": "path", "required": True, "schema": schema}]}}


def _complete(document: Any) -> Any:
    """Add what holds for every route, and what APIFlask cannot see."""
    refusal = Refusal.model_json_schema(ref_template=SCHEMAS + "{model}", mode="serialization")
    document["components"]["schemas"] |= {**refusal.pop("$defs"), "Refusal": refusal}
    document["security"] = [{}, {"token": []}, {"password": []}]
    refused = {"application/json": {"schema": {"$ref": SCHEMAS + "Refusal"}}}
    for path in document["paths"].values():
        for method, operation in path.items():
            own = dict(operation.pop("x-takes", {}))
            parameters = operation.get("parameters", []) + own.pop("parameters", [])
            parameters += [] if method == "get" else [KEY_PARAMETER]
            operation["parameters"] = list({(each["in"], each["name"]): each for each in parameters}.values())
            operation.update(own)
            operation["responses"]["default"] = {"description": "A refusal.", "content": refused}
    return document
