"""A request with an Idempotency-Key is carried out once."""

import gzip
import io
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from uuid import uuid4

import pytest
from sqlalchemy import func, select, update

from hill.accounts import accounts
from hill.koth import submit
from hill.storage.answers import KEPT_FOR, prune_answers
from hill.storage.backups.saving import back_up
from hill.storage.database import Database
from hill.storage.models import Answer, Challenge, Hill
from hill.storage.models.base import utc_now
from hill.web.app import create_app
from hill.web.repeats import guard
from tests.support.hills import bomber, make_hill
from tests.support.routes import make_account
from worker.wiring import CHORES

URL = "/api/hills/test/challenges"
KEY = {"Idempotency-Key": str(uuid4())}


@pytest.fixture(autouse=True)
def hill(database):
    return make_hill(database)


def count(database, model=Challenge):
    with database.read() as session:
        return session.scalar(select(func.count()).select_from(model))


def another_process(database):
    return create_app(Database(database.settings)).test_client()


@pytest.mark.both_databases
def test_a_repeat_gets_the_first_answer_even_after_a_restart(database, client):
    first, again = (
        each.post(URL, data={"source": (io.BytesIO(bomber(1).encode()), "a.red")}, headers=KEY)
        for each in (client, another_process(database))
    )
    assert first.json["secret"] and (again.status_code, again.json) == (202, first.json)
    assert again.location == first.location and again.headers["Cache-Control"] == "no-store"
    assert count(database) == 1


@pytest.mark.both_databases
@pytest.mark.parametrize("query", ["", "?trial=true"])  # nothing else stops a trial's twin
def test_copies_that_run_at_once_in_several_processes_write_once(database, monkeypatch, query):
    together, prepare = threading.Barrier(3, timeout=30), submit.prepare

    def prepare_in_step(*arguments):
        prepared = prepare(*arguments)
        together.wait()
        return prepared

    monkeypatch.setattr(submit, "prepare", prepare_in_step)
    clients = [another_process(database) for _ in range(3)]
    with ThreadPoolExecutor(3) as pool:
        answers = list(pool.map(lambda each: each.post(URL + query, data=bomber(1), headers=KEY), clients))
    assert [(each.status_code, each.json) for each in answers] == [(202, answers[0].json)] * 3
    assert count(database) == 1


def test_a_key_serves_one_request(database, client):
    client.post(URL, data=bomber(1), headers=KEY)
    for url, source in [(URL, bomber(2)), (f"{URL}?trial=true", bomber(1))]:
        refused = client.post(url, data=source, headers=KEY)
        assert refused.status_code == 422 and "used for another request" in refused.text
    assert client.post(URL, data=bomber(2), headers={"Idempotency-Key": "x" * 256}).status_code == 422
    assert count(database) == 1


def test_another_sender_with_the_same_key_and_body_gets_nothing(database, client):
    account = make_account(database, "Ada")
    with database.write() as session:
        token = accounts.issue_token(session, account.id, "test")
    client.post(URL, data=bomber(1), headers=KEY)
    others = [
        {"headers": KEY, "environ_base": {"REMOTE_ADDR": "192.0.2.7"}},
        {"headers": KEY | {"Authorization": f"Bearer {token}"}},
        {"headers": KEY | {"X-Warrior-Password": "mine"}},
    ]
    for other in others:
        assert "twin" in client.post(URL, data=bomber(1), **other).json["message"]


def test_a_refusal_can_be_tried_again_and_a_question_stores_nothing(database, client):
    for is_paused, status in [(True, 409), (False, 202)]:
        assert count(database, Answer) == 0
        client.post("/api/hills/test/checks", data=bomber(1), headers=KEY)
        with database.write() as session:
            session.execute(update(Hill).values(is_paused=is_paused))
        assert client.post(URL, data=bomber(1), headers=KEY).status_code == status


@pytest.mark.both_databases
def test_a_refusal_that_wrote_something_can_be_tried_again(database):
    app, statuses = create_app(database), [403, 201]

    @app.post("/api/future")
    def future():
        with database.write() as session:
            session.execute(update(Hill).values(title="Counted"))
        return {}, statuses.pop(0)

    assert [app.test_client().post("/api/future", headers=KEY).status_code for _ in range(3)] == [
        403,
        201,
        201,
    ]


def test_neither_the_database_nor_a_backup_shows_the_answer_or_its_key(database, client):
    secret = client.post(URL, data=bomber(1), headers=KEY).json["secret"]
    back_up(database, backup := io.BytesIO())
    with database.read() as session:
        stored = session.scalar(select(Answer.encrypted))
    files = b"".join(path.read_bytes() for path in database.settings.data.iterdir())
    assert stored[:64] in files and b"secret" not in stored
    for private in (secret, *KEY.values()):
        assert private.encode() not in files + gzip.decompress(backup.getvalue())


def test_a_key_that_could_be_guessed_opens_its_answer_only_in_the_same_process(database, client):
    first, again, elsewhere = (
        each.post(URL, data=bomber(1), headers={"Idempotency-Key": "1"})
        for each in (client, client, another_process(database))
    )
    assert again.json == first.json and "was done already" in elsewhere.json["message"]
    assert count(database) == 1


def test_a_process_that_dies_after_the_write_causes_no_second_one(database, client, monkeypatch):
    monkeypatch.setattr(guard, "store_answer", lambda *_: None)
    monkeypatch.setattr(guard, "PATIENCE_SECONDS", 0)
    url = f"{URL}?trial=true"
    client.post(url, data=bomber(1), headers=KEY)
    assert client.post(url, data=bomber(1), headers=KEY).headers["Retry-After"] == "1"
    monkeypatch.setattr(guard, "LONGEST_REQUEST", timedelta(0))
    assert "was done already" in client.post(url, data=bomber(1), headers=KEY).json["message"]
    assert count(database) == 1


def test_answers_are_pruned_after_a_day(database, client):
    client.post(URL, data=bomber(1), headers=KEY)
    assert prune_answers in CHORES
    for age, left in [(KEPT_FOR * 0.99, 1), (KEPT_FOR, 0)]:
        prune_answers(database, utc_now() + age)
        assert count(database, Answer) == left


def test_the_openapi_document_offers_the_key_on_every_write(client):
    for path in client.get("/openapi.json").json["paths"].values():
        for method, operation in path.items():
            names = [each["name"] for each in operation["parameters"]]
            assert ("Idempotency-Key" in names) == (method != "get")
