"""Check Redcode and read uploaded files for the editor in the browser. Start at answer_editor()."""

from typing import Any

from flask import abort, request

import mars
from hill.rules.directives import missing_assert


def answer_editor(
    rules: mars.Rules, rounds: int = 1, warriors: int = 2, *, for_hill: bool = False
) -> dict[str, Any]:
    """The text of an uploaded `file`, or the errors and warnings in a JSON `source`. Nothing is stored."""
    if "file" in request.files:
        return {"source": _file_text(request.files["file"].read(mars.MAX_SOURCE_BYTES + 1))}
    body = request.get_json(silent=True)
    if not isinstance(body, dict) or not isinstance(body.get("source"), str):
        abort(422, 'send JSON with the text as "source", or upload a "file"')
    try:
        warrior = mars.assemble(body["source"], rules, rounds=rounds, warriors=warriors)
        errors, warnings = [], [*(missing_assert(body["source"]) if for_hill else ()), *warrior.warnings]
    except mars.AssemblyError as failure:
        errors, warnings = failure.errors, list(failure.warnings)
    return {
        "errors": [error._asdict() for error in errors],
        "warnings": [warning._asdict() for warning in warnings],
    }


def _file_text(data: bytes) -> str:
    if len(data) > mars.MAX_SOURCE_BYTES:
        abort(413, f"the file is over {mars.MAX_SOURCE_BYTES // 1024} KB")
    source = mars.decode(data)
    if "\0" in source:
        abort(422, "the file is not text. Choose the warrior's .red file")
    if not source.strip():
        abort(422, "the file is empty")
    return source
