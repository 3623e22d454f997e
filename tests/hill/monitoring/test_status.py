from datetime import timedelta

import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import select, update

import mars
from hill.accounts import accounts
from hill.monitoring.status import worker_statuses
from hill.queue.jobs import abandon, create_job
from hill.queue.leases import MAX_FAILURES, claim_next, record_failures
from hill.storage.models import Batch, Job, WorkerReport
from hill.storage.models.base import utc_now
from tests.support.hills import bomber, challenge, configure, make_hill, send, work_off
from tests.support.routes import browser_of, make_account
from worker.loop import Worker
from worker.status_reports import reporting

pytestmark = pytest.mark.both_databases

HOUR = timedelta(hours=1)


@pytest.fixture
def waiting(database):
    """A hill with one resident, and a challenger that waits."""
    make_hill(database)
    challenge(database, bomber(1))
    send(database, bomber(2))


def change(database, model, **values):
    with database.write() as session:
        session.execute(update(model).values(values))


def bearer(database, name, operator):
    account = make_account(database, name, operator)
    with database.write() as session:
        return account, {"Authorization": f"Bearer {accounts.issue_token(session, account.id, 'test')}"}


def health(client):
    alive, moving = client.get("/healthz"), client.get("/healthz/queue")
    assert (alive.status_code, alive.json["status"]) == (200, moving.json["status"])
    return moving.status_code, moving.json["status"]


def test_a_queue_is_stuck_only_when_it_is_old_and_nobody_fights(database, client, waiting):
    assert health(client) == (200, "ok")
    change(database, Batch, created_at=utc_now() - HOUR)
    assert health(client) == (503, "stuck")

    worker = Worker(database)
    worker.worked_at = utc_now()
    with reporting(worker):
        assert health(client) == (200, "ok")

    # A hung worker still renews its lease.
    change(database, WorkerReport, worked_at=utc_now() - HOUR)
    change(database, Batch, leased_until=utc_now() + HOUR)
    assert health(client) == (503, "stuck")

    change(database, Batch, leased_until=None)
    work_off(database)
    assert health(client) == (200, "ok")


def test_a_worker_is_idle_fighting_silent_or_stopped(database, waiting):
    def seen(later=timedelta()):
        with database.read() as session:
            [status] = worker_statuses(session, utc_now() + later)
        return status.state, status.matches_fought

    worker = Worker(database)
    with reporting(worker):
        assert (seen(), seen(HOUR)) == (("idle", 0), ("silent", 0))
        change(database, Batch, worker=worker.name, leased_until=utc_now() + HOUR)
        assert seen() == ("fighting", 0)
        change(database, Batch, worker=None, leased_until=None)
        worker.drain()
    with database.read() as session:
        fought = session.scalar(select(Job.matches_total).order_by(Job.id.desc()))
    assert seen() == ("stopped", fought)


def test_only_an_operator_sees_the_queue_and_why_a_job_failed(database, client, waiting):
    for _ in range(MAX_FAILURES):
        with database.write() as session:
            record_failures(session, claim_next(session, "doomed", utc_now()).still_holds)
    work_off(database)
    send(database, bomber(3))
    with database.write() as session:
        called_off = create_job(session, "challenge", mars.Rules(), 1, False, 0, "someone")
        abandon(session, called_off.id, "It was killed before its turn came.")
        called_off.is_settled = True
    operator, operator_token = bearer(database, "Operator", operator=True)
    member, member_token = bearer(database, "Member", operator=False)

    status = client.get("/api/operator/queue", headers=operator_token).json
    [failed], [unfinished] = status["failed_jobs"], status["jobs"]
    assert (failed["hill"], unfinished["error"]) == ("test", None)
    assert status["queue"]["matches_left"] == unfinished["matches_left"] > 0
    assert "failed on 5 attempts" in browser_of(database, operator).get("/operator/queue").text

    for path in ("/api/operator/queue", "/metrics"):
        assert client.get(path).status_code == 401
        assert client.get(path, headers=member_token).status_code == 403
        assert client.get(path, headers=operator_token).status_code == 200
    assert browser_of(database, member).get("/operator/queue").status_code == 403
    assert client.get("/operator/queue").status_code == 302


def test_metrics_count_the_queue_and_requests_by_route(database, client, waiting):
    configure(database, metrics_token="sixteen-letters!")
    client.get("/api/challenges/a-secret-link")
    assert client.get("/metrics", headers={"Authorization": "Bearer wröng"}).status_code == 401
    text = client.get("/metrics", headers={"Authorization": "Bearer sixteen-letters!"}).text
    samples = {
        (sample.name.removeprefix("corehill_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert samples["queue_batches", "waiting"] == samples["challenges", "done"] == 1
    assert samples["queue_stuck",] == samples["workers", "idle"] == samples["challenges", "failed"] == 0
    assert samples["http_requests_total", "/api/challenges/<challenge_id>", "404"] == 1
    assert "a-secret-link" not in text
