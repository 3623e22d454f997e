"""What the first release stored opens whole. That release wrote the files in tests/released/hills."""

import json
from contextlib import closing

import pytest
from sqlalchemy import select, update

from hill.accounts.accounts import sign_in
from hill.koth import verify
from hill.reports.challenges import recent_challenges
from hill.settings import Settings
from hill.storage.backups.restoring import restore
from hill.storage.database import Database
from hill.storage.models import Hill, Snapshot
from tests.support.hills import bomber, challenge, names, problems, table, work_off
from tests.support.released import RELEASED, released_data_folder


@pytest.fixture(params=["its file", "its backup in SQLite", "its backup in PostgreSQL"])
def released(request, tmp_path):
    url = request.getfixturevalue("empty_postgres_url") if "PostgreSQL" in request.param else None
    if request.param == "its file":
        released_data_folder("hills", tmp_path)
    with closing(Database.open(Settings(data=tmp_path, database_url=url))) as database:
        if "backup" in request.param:
            with (RELEASED / "hills/corehill.backup").open("rb") as backup:
                restore(database, backup)
        yield database


def test_its_hills_keep_their_standings_and_go_on(released):
    for key, rows in json.loads((RELEASED / "hills/standings.json").read_text()).items():
        assert [[row.name, row.score, row.age] for row in table(released, key)] == rows
        assert challenge(released, bomber(9), key).status == "done"
    work_off(released)
    assert len(names(released, "waiting")) == 4
    assert problems(released) == []
    assert sign_in(released, "Owner", "a released password", "someone").name == "Owner"


def test_its_margins_become_those_of_today(released, monkeypatch):
    monkeypatch.setattr(verify, "AUDITED_COLUMNS", ["margin"])
    assert problems(released) == []


def test_its_hills_gain_the_fair_share_as_a_step_that_is_replayed(released):
    with released.read() as session:
        hills = session.scalars(select(Hill).where(Hill.last_serial > 0)).all()
        for hill in hills:
            snapshots = select(Snapshot).where(Snapshot.hill_id == hill.id).order_by(Snapshot.serial)
            *earlier, last = session.scalars(snapshots)
            (step,) = recent_challenges(session, hill, 1)
            assert (step.kind, step.number) == ("new terms", last.number)
            assert hill.terms.fair_share and last.terms.fair_share
            assert not any(each.terms.fair_share for each in earlier)
    assert problems(released) == []
    with released.write() as session:
        session.execute(
            update(Snapshot)
            .where(Snapshot.serial == Hill.last_serial, Snapshot.hill_id == Hill.id)
            .values(warrior_ids=b"")
        )
    assert len(problems(released)) == len(hills) > 0
