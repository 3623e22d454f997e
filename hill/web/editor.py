"""Check Redcode and read uploaded files for the editor in the browser. Start at answer_editor()."""

from typing import Any

from flask import abort, request

import mars
from hill.rules.directives import missing_assert
from hill.web.api.uploads import read_body
from mars.assembler.fences import unfenced


def answer_editor(
    rules: mars.Rules, rounds: int = 1, warriors: int = 2, *, for_hill: bool = False
) -> dict[str, Any]:
    """The text of an uploaded `file`, or else the errors and warnings in the body's source."""
    body = read_body()
    if "file" in request.files:
        return {"source": _file_text(body["source"])}
    source = body.get("source")
    # Bytes that are labelled as JSON, and are one line, were meant as JSON.
    is_broken_json = request.is_json and isinstance(source, bytes) and len(source.splitlines()) < 2
    if is_broken_json or not isinstance(source, str | bytes):
        abort(422, 'send the Redcode as the body, or JSON with it as "source"')
    try:
        text = unfenced(source)
        warrior = mars.assemble(text, rules, rounds=rounds, warriors=warriors)
        errors, warnings = [], [*(missing_assert(text) if for_hill else ()), *warrior.warnings]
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
