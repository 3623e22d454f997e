import threading
from datetime import timedelta

import pytest
from sqlalchemy import select

import mars
from hill.accounts.ownership import Identity
from hill.queue.broker import QUEUE, Broker, celery_app
from hill.queue.jobs import Pairing, add_matches, create_job
from hill.queue.leases import claim_next, expire_leases, store_results
from hill.storage.models import Batch, Job, Match, Origin, Priority
from hill.storage.models.base import utc_now
from hill.storage.programs import store_program
from testbed.servers import wait_until
from tests.support.hills import (
    bomber,
    challenge,
    configure,
    fill,
    imp,
    make_hill,
    names,
    report,
    send,
    work_off,
)
from worker import loop, wiring
from worker.loop import Worker

pytestmark = pytest.mark.both_databases

NANO = mars.Rules.named("nano")
ALL_TIES = [[[0, 1, 0], [0, 1, 0]]]


def queue(database, submitter="someone", priority=Priority.PERSON, matches=1, rounds=1, rules=NANO):
    with database.write() as session:
        ids = [store_program(session, mars.assemble(imp(number), rules)) for number in range(2)]
        job = create_job(session, "test", rules, rounds, False, priority, submitter)
        add_matches(session, job, [Pairing(ids, rules.min_distance + 1)] * matches)
    return job.id


def claim(database):
    with database.write() as session:
        return claim_next(session, "tester", utc_now() + timedelta(seconds=10))


def stored(database, model):
    with database.read() as session:
        return session.scalars(select(model).order_by(model.id)).all()


@pytest.fixture(autouse=True)
def settled(monkeypatch):
    """The jobs that the owner "test" was handed."""
    jobs = []
    monkeypatch.setitem(wiring.OWNERS, "test", lambda _, job: not jobs.append(job.id))
    return jobs


def test_any_owner_gets_duels_and_melees_fought_and_is_called_once(database, settled):
    warriors = [mars.assemble(bomber(number), NANO) for number in range(3)]
    with database.write() as session:
        ids = [store_program(session, warrior) for warrior in warriors]
        job = create_job(session, "test", NANO, 25, False, Priority.PERSON, "a class")
        add_matches(session, job, [Pairing(ids[:2], 31), Pairing(ids, 47)])
    work_off(database)
    work_off(database)
    assert settled == [job.id]
    assert [match.tallies for match in stored(database, Match)] == [
        mars.fight(warriors[:2], NANO, 25, 31).tallies,
        mars.fight(warriors, NANO, 25, 47).tallies,
    ]


def test_people_go_before_trials_and_the_evolver_and_submitters_take_turns(database):
    long = {"rounds": 100_000}  # a batch for each match
    evolver = queue(database, "evolver", Priority.EVOLVER)
    trial = queue(database, "trial", Priority.TRIAL)
    flood, more = queue(database, "flood", matches=2, **long), queue(database, "flood", **long)
    modest = queue(database, "modest", matches=2, **long)
    assert [claim(database).job_id for _ in range(7)] == [flood, modest, flood, modest, more, trial, evolver]
    assert claim(database) is None


def test_small_matches_are_batched_evenly(database):
    queue(database, matches=1000, rounds=142)
    assert sorted(len(batch.pairings) for batch in stored(database, Batch)) == [333, 333, 334]


def test_on_a_hill_a_flood_delays_others_by_a_turn_and_the_evolver_yields(database):
    make_hill(database)
    fill(database, [imp()])
    evolved = [send(database, bomber(number), origin=Origin.EVOLVED) for number in range(3)]
    flood = [send(database, bomber(number)) for number in range(10, 15)]
    modest = send(database, bomber(20), identity=Identity(network_address="elsewhere"))
    assert {batch.priority for batch in stored(database, Batch)} == {Priority.PERSON}
    assert report(database, modest.challenge).ahead == 3
    work_off(database)
    assert [report(database, each.challenge).number for each in (flood[0], modest, evolved[2])] == [4, 5, 10]


def test_a_result_counts_once_and_only_from_the_latest_claim(database):
    queue(database)
    slow = claim(database)
    expire_leases(database, utc_now())
    assert claim(database) is None
    expire_leases(database, utc_now() + timedelta(seconds=11))
    second = claim(database)
    with database.write() as session:
        assert [store_results(session, each, ALL_TIES) for each in (slow, second, second)] == [
            False,
            True,
            False,
        ]
    assert len(stored(database, Match)) == 1


def test_a_challenge_that_keeps_crashing_fails_visibly_and_blocks_nobody(database, monkeypatch):
    make_hill(database)
    fill(database, [imp(1)])
    cursed, behind = send(database, imp(2)), send(database, imp(3))
    load_match_rules = loop.load_match_rules

    def crash(session, job_id):
        assert job_id != cursed.challenge.job_id
        return load_match_rules(session, job_id)

    monkeypatch.setattr(loop, "load_match_rules", crash)
    work_off(database)
    assert "5 attempts" in report(database, cursed.challenge).error
    assert [each.name for each in report(database, behind.challenge).opponents] == ["Imp 1"]
    assert challenge(database, imp(2)).entered
    assert names(database) == ["Imp 1", "Imp 3", "Imp 2"]


def test_a_batch_that_was_lost_twice_is_fought_alone_so_that_its_crashes_harm_no_other(database):
    def lose_the_first_in_line():
        claim(database)
        expire_leases(database, utc_now() + timedelta(seconds=11))

    configure(database, lease_seconds=600)
    innocent = queue(database)
    worker = Worker(database)
    busy_with = worker._claim()
    suspect = queue(database)
    queue(database)
    lose_the_first_in_line()
    lose_the_first_in_line()
    assert (busy_with.job_id, worker._claim()) == (innocent, None)
    idle = Worker(database)
    assert (idle._claim().job_id, idle._claim()) == (suspect, None)


def test_a_worker_renews_its_lease_and_gives_its_batch_back_when_stopped(database):
    configure(database, lease_seconds=0.2)
    queue(database, rounds=10**7, rules=mars.Rules())
    worker = Worker(database)
    thread = threading.Thread(target=worker.drain)
    with worker.heartbeat():
        thread.start()
        first_lease = wait_until(lambda: stored(database, Batch)[0].leased_until)
        wait_until(lambda: stored(database, Batch)[0].leased_until > first_lease)
    thread.join()
    (batch,) = stored(database, Batch)
    assert (batch.leased_until, batch.failures, stored(database, Job)[0].matches_left) == (None, 0, 1)


def test_messages_do_not_pile_up_while_no_worker_listens():
    app = celery_app("memory://localhost")
    for _ in range(3):
        Broker(app).wake(4)
    with app.connection() as connection:
        assert connection.default_channel.queue_purge(QUEUE) == 4
