import pytest
from sqlalchemy import inspect

import mars
from hill.koth.hills import lock_hill
from hill.storage.models import Hill, Job
from hill.storage.rows import insert_now, update_now
from tests.support.hills import make_hill

pytestmark = pytest.mark.both_databases


def columns(row):
    return {name: getattr(row, name) for name in inspect(type(row)).columns.keys()}  # noqa: SIM118


def test_an_inserted_object_is_whole_and_its_later_changes_are_stored(database):
    job = Job(owner="test", submitter="someone", priority=10, rules=mars.Rules(), rounds=3, permute=False)
    with database.write() as session:
        insert_now(session, job)
        assert (job.error, job.matches_left, job.is_settled) == (None, 0, False)
        job.rounds = 4
    with database.read() as session:
        assert columns(session.get(Job, job.id)) == columns(job)
    assert job.rounds == 4


def test_an_update_follows_earlier_changes_and_touches_one_row(database):
    changed, other = make_hill(database), make_hill(database, key="other")
    with database.write() as session:
        hill = lock_hill(session, changed.id)
        hill.title, hill.population = "Earlier", 1
        update_now(session, hill, population=2)
        assert hill.population == 2
    with database.read() as session:
        assert (session.get(Hill, hill.id).title, session.get(Hill, hill.id).population) == ("Earlier", 2)
        assert session.get(Hill, other.id).population == 0
