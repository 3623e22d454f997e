"""An import that is interrupted."""

import pytest
from sqlalchemy import func, select

from corehill import importing
from hill.koth.imports import withdraw_newest
from hill.storage.models import Arrival, Job, Match, Warrior
from tests.support.hills import bomber, fill, make_hill, names, problems, table, work_off
from tests.support.imports import arrive, close, command, folder_of


def counts(database):
    with database.read() as session:
        return [
            session.scalar(select(func.count()).select_from(each)) for each in (Warrior, Arrival, Job, Match)
        ]


def test_ctrl_c_takes_an_import_back_so_that_a_mended_manifest_counts(database, tmp_path, monkeypatch):
    make_hill(database)
    fill(database, [bomber(9)])
    folder, manifest = folder_of(tmp_path / "old", map(bomber, (1, 2, 3))), tmp_path / "hill.csv"
    words, before = ("hill", "import", "test", folder, "--manifest", manifest), counts(database)

    def press_ctrl_c(*_):
        raise KeyboardInterrupt

    manifest.write_text("file,age\n0,5\n1,5\n2,5\n")
    with monkeypatch.context() as patched:
        patched.setattr(importing, "close_import", press_ctrl_c)
        assert "Taking the import back" in command(database, *words, "--publish").stderr
    assert counts(database) == before

    manifest.write_text("file,age\n0,7\n1,7\n2,7\n")
    assert command(database, *words).exit_code == 0
    assert sorted((row.age, row.is_open) for row in table(database)) == [(1, False), *[(7, False)] * 3]
    assert not problems(database)


@pytest.mark.both_databases
def test_taking_an_import_back_spares_another_that_met_its_warriors(database):
    make_hill(database)
    first, _other, last = (arrive(database, bomber(number)) for number in (1, 2, 3))
    work_off(database)
    with database.write() as session:
        ours = {first.warrior_id, last.warrior_id}
        assert [withdraw_newest(session, first.hill_id, ours) for _ in range(3)] == [True, True, False]
    close(database)
    work_off(database)
    assert names(database) == ["Bomber 2"]
    assert not problems(database)
