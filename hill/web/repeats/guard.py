"""Stand before and after every view that writes. Start at init_app().

A request's first lasting transaction also reserves the row for its answer. So the write and the proof of it
commit together, and of two copies that run at once, in any processes, the second is rolled back.
A request that wrote nothing, such as a refusal or a question, leaves no row and can be tried again.
"""

import logging
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from flask import Flask, Response, flash, g, has_request_context, request
from flask.typing import ResponseReturnValue
from sqlalchemy import event
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session
from werkzeug.exceptions import HTTPException

from hill.storage.answers import StoredAnswer, find_answer, reserve_answer, store_answer
from hill.storage.models.base import utc_now
from hill.web.context import current_database
from hill.web.errors import refusal
from hill.web.repeats.keys import KEY_HEADER, KeyedRequest, keyed_request, new_key
from hill.web.repeats.recording import Arrival, Recording
from hill.web.visitors import current_visitor

log = logging.getLogger(__name__)

WRITE_METHODS = ("POST", "PUT", "PATCH", "DELETE")
PATIENCE_SECONDS = 5
POLL_SECONDS = 0.02
LONGEST_REQUEST = timedelta(seconds=20)  # from its write to its answer; after that, its process has died
DOUBLE_CLICK = timedelta(seconds=10)  # whoever repeats a form later than this is told so


class AlreadyWrittenError(Exception):
    """Rolls back a write that another copy of the request has made."""


@dataclass
class Attempt:
    """One copy of a request that has a key."""

    keyed: KeyedRequest
    has_written: bool = False
    is_repeat: bool = False


def init_app(app: Flask) -> None:
    """Call this before setting up whatever changes cookies, because Flask runs `after_request`s backwards."""
    app.extensions["short_key_pepper"] = new_key()
    app.jinja_env.globals["new_idempotency_key"] = new_key
    app.before_request(_note_arrival)
    app.after_request(_finish)
    call_view = app.dispatch_request

    # Not a `before_request`, which would read the body before a blueprint has raised its size limit.
    def dispatch_request() -> ResponseReturnValue:
        if "arrival" not in g or (attempt := _start()) is None:
            return call_view()
        if not _earlier_write(attempt):
            with suppress(AlreadyWrittenError):
                return call_view()
        attempt.is_repeat = True
        return ""  # _finish() puts the first answer in its place

    app.dispatch_request = dispatch_request  # type: ignore[method-assign]


def _note_arrival() -> None:
    if request.method in WRITE_METHODS and request.endpoint:
        g.arrival = Arrival.now()


def _start() -> Attempt | None:
    g.attempt = attempt = Attempt(keyed) if (keyed := keyed_request()) else None
    return attempt


def _earlier_write(attempt: Attempt) -> bool:
    stored = find_answer(current_database(), attempt.keyed.answer_id)
    return stored is not None and not stored.is_refusal


@event.listens_for(Session, "before_commit")
def _reserve_with_first_write(session: Session) -> None:
    attempt: Attempt | None = g.get("attempt") if has_request_context() else None
    if attempt is None or attempt.has_written or session.in_nested_transaction():
        return
    if session.connection().get_execution_options().get("redoable") is not False:
        return
    session.flush()  # takes the write's locks first, or two copies could each wait for the other
    if not reserve_answer(session, attempt.keyed.answer_id, attempt.keyed.contents_digest, utc_now()):
        raise AlreadyWrittenError
    event.listen(session, "after_commit", lambda _: setattr(attempt, "has_written", True))


def _finish(response: Response) -> Response:
    if "arrival" in g and "attempt" not in g and KEY_HEADER not in request.headers:
        with suppress(HTTPException):
            _start()  # a first copy that signed out has made this form's CSRF token stale
    attempt: Attempt | None = g.get("attempt")
    if attempt is None:
        return response
    try:
        # A copy that lost the race may also have been refused, as the twin of the first copy's warrior.
        if not attempt.has_written and (attempt.is_repeat or _earlier_write(attempt)):
            return _first_answer(attempt.keyed)
        _keep(attempt, response)
    except OperationalError as error:
        log.error("The database failed: %s", error)
        if attempt.is_repeat:
            return _not_ready()
    return response


def _keep(attempt: Attempt, response: Response) -> None:
    database, keyed = current_database(), attempt.keyed
    is_refusal = 400 <= response.status_code < 500
    if not attempt.has_written and not is_refusal and g.arrival.visitor not in (None, current_visitor()):
        with database.write(redoable=True) as session:  # signing out may change nothing but the cookie
            attempt.has_written = reserve_answer(session, keyed.answer_id, keyed.contents_digest, utc_now())
    if attempt.has_written:
        recording = Recording.of(response, g.arrival)
        store_answer(database, keyed.answer_id, keyed.encrypt(recording.to_bytes()), is_refusal)


def _first_answer(keyed: KeyedRequest) -> Response:
    stored = _wait_for_answer(keyed)
    if stored and stored.contents_digest != keyed.contents_digest:
        return refusal(422, f"This {KEY_HEADER} was used for another request. Send a new one with each.")
    if stored is None or (stored.encrypted is None and _is_recent(stored, LONGEST_REQUEST)):
        return _not_ready()
    plain = stored.encrypted and keyed.decrypt(stored.encrypted)
    if not plain or not (recording := Recording.from_bytes(plain)).is_for(g.arrival):
        return refusal(409, "This was done already, and its answer cannot be shown again.")
    response = recording.play(g.arrival)
    if 300 <= response.status_code < 400 and not _is_recent(stored, DOUBLE_CLICK):
        flash("You had sent this before, so it was not done again. Reload the form to repeat it.", "info")
    return response


def _wait_for_answer(keyed: KeyedRequest) -> StoredAnswer | None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (
        (stored := find_answer(current_database(), keyed.answer_id))
        and stored.encrypted is None
        and _is_recent(stored, LONGEST_REQUEST)
        and time.monotonic() < deadline
    ):
        time.sleep(POLL_SECONDS)
    return stored


def _is_recent(stored: StoredAnswer, age: timedelta) -> bool:
    return utc_now() - stored.written_at < age


def _not_ready() -> Response:
    response = refusal(503, "This was sent before, and its answer is not ready. Send it again shortly.")
    response.retry_after = 1
    return response
