"""The server's half of the Redcode editor. A view at the editor's check URL returns answer_editor()."""

from typing import Any

from flask import request
from flask.typing import ResponseReturnValue

import mars


def answer_editor(rules: mars.Rules, rounds: int = 1, warriors: int = 2) -> ResponseReturnValue:
    """The text of an uploaded `file`, or the errors and warnings in a JSON `source`. Nothing is stored."""
    if "file" in request.files:
        return _file_text(request.files["file"].read(mars.MAX_SOURCE_BYTES + 1))
    body = request.get_json(silent=True)
    if not isinstance(body, dict) or not isinstance(body.get("source"), str):
        return _refusal('send JSON with the text as "source", or upload a "file"', 422)
    try:
        warrior = mars.assemble(body["source"], rules, rounds=rounds, warriors=warriors)
        errors, warnings = [], warrior.warnings
    except mars.AssemblyError as failure:
        errors, warnings = failure.errors, failure.warnings
    return {
        "errors": [error._asdict() for error in errors],
        "warnings": [warning._asdict() for warning in warnings],
    }


def _file_text(data: bytes) -> ResponseReturnValue:
    if len(data) > mars.MAX_SOURCE_BYTES:
        return _refusal(f"the file is over {mars.MAX_SOURCE_BYTES // 1024} KB", 413)
    source = mars.decode(data)
    if "\0" in source:
        return _refusal("the file is not text. Choose the warrior's .red file", 422)
    return {"source": source}


def _refusal(message: str, status: int) -> tuple[dict[str, Any], int]:
    return {"message": message, "errors": []}, status
