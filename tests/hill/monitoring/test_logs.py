import json
import logging

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import insert, text
from sqlalchemy.exc import DBAPIError

from hill.monitoring.logs import JsonFormatter, TextFormatter
from hill.monitoring.redaction import redact
from hill.storage.models import ServerValue
from hill.web.app import create_app

SECRET = "hunter2"
log = logging.getLogger("hill.test")


@pytest.fixture(params=[JsonFormatter, TextFormatter])
def logged(request, caplog):
    caplog.set_level(logging.INFO, "hill")
    caplog.handler.setFormatter(request.param())
    return caplog


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("to redis://:hunter2@cache:6379/0 failed", "to redis://cache:6379/*** failed"),
        ("postgresql+psycopg://hill:a/b@hunter2@db/hill", "postgresql+psycopg://db/***"),
        ("postgresql://db/hill?password=hunter2", "postgresql://db/***"),
        ("GET https://hill.example/mail/confirm/hunter2", "GET https://hill.example/***"),
        ("https://hill.example?token=hunter2", "https://hill.example/***"),
        ("<hunter2+hill@example.org> was refused", "<***> was refused"),
        ("mov 0, @1 at http://localhost:8000/", "mov 0, @1 at http://localhost:8000"),
    ],
)
def test_urls_keep_only_their_host_and_addresses_go(said, kept):
    assert redact(said) == kept


def test_a_failing_request_is_logged_by_its_route_and_without_its_data(database, logged):
    app = create_app(database)
    app.add_url_rule("/api/broken/<token>", "broken", lambda token: int(token))
    response = app.test_client().get(f"/api/broken/{SECRET}?t={SECRET}", headers={"Cookie": f"a={SECRET}"})
    assert response.status_code == 500
    assert "/api/broken/<token>" in logged.text
    assert "int(token)" in logged.text
    assert "ValueError" in logged.text
    assert SECRET not in logged.text


@pytest.mark.both_databases
def test_a_database_error_shows_neither_parameters_nor_rows(database, logged):
    row = {"name": SECRET, "value": SECRET}
    for statement in (insert(ServerValue).values([row, row]), text("SELECT nothing(:a)").params(a=SECRET)):
        with pytest.raises(DBAPIError) as caught, database.write() as session:
            session.execute(statement)
        log.error("It failed: %s", caught.value, exc_info=caught.value)
    assert "IntegrityError" in logged.text
    assert SECRET not in logged.text


def test_the_cause_of_an_outage_is_kept(logged):
    log.warning("Could not write: %s", OSError(28, "No space left on device"))
    logging.getLogger("waitress").error("Exception while serving /mail/confirm/%s", SECRET)
    assert "No space left on device" in logged.text
    assert SECRET not in logged.text


@given(st.text())
def test_no_text_forges_an_entry_or_reaches_the_terminal(said):
    record = logging.makeLogRecord({"msg": "Got %s", "args": (said,), "levelname": "INFO", "name": "hill"})
    [line] = JsonFormatter().format(record).splitlines()
    assert json.loads(line)["message"] == redact(f"Got {said}")
    written = TextFormatter().format(record)
    assert all(line.startswith("  ") for line in written.splitlines()[1:])
    assert "\x1b" not in written
