from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic import command
from alembic.script import ScriptDirectory
from sqlalchemy import text

from hill.errors import InvalidError, StorageError
from hill.koth.hills import find_hill, lock_hill
from hill.settings import Settings, load_settings
from hill.storage.database import Database
from hill.storage.migrations import alembic_config
from tests.support.hills import make_hill

pytestmark = pytest.mark.both_databases


def test_the_migrations_build_what_the_models_describe(database):
    with database.engine.connect() as connection:
        command.check(alembic_config(connection))


def test_the_migrations_form_one_line():
    assert len(ScriptDirectory.from_config(alembic_config()).get_heads()) == 1


def test_a_database_from_a_newer_version_is_refused(database):
    with database.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = 'future'"))
    with pytest.raises(StorageError, match="newer version"):
        Database.open(database.settings)


def test_a_new_data_folder_is_private(tmp_path):
    Database.open(Settings(data=tmp_path / "new")).close()
    assert (tmp_path / "new").stat().st_mode & 0o077 == 0


def test_a_damaged_file_gets_a_clear_error(tmp_path):
    (tmp_path / "corehill.db").write_text("not a database" * 100)
    with pytest.raises(StorageError, match="Cannot open"):
        Database.open(Settings(data=tmp_path))


def test_a_savepoint_undoes_only_its_own_part(database):
    hill = make_hill(database)
    with database.write() as session:
        lock_hill(session, hill.id).title = "Kept"
        with session.begin_nested() as savepoint:
            session.execute(text("UPDATE hill SET title = 'Undone'"))
            savepoint.rollback()
    with database.read() as session:
        assert find_hill(session, "test").title == "Kept"


def test_the_hills_lock_loses_no_update_among_processes(database):
    hill = make_hill(database)

    def count_up(_):
        own = Database(database.settings)  # shares no lock in memory with the others
        for _ in range(10):
            with own.write() as session:
                lock_hill(session, hill.id).last_number += 1
        own.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count_up, range(4)))
    with database.read() as session:
        assert find_hill(session, "test").last_number == 40


@pytest.mark.parametrize(("name", "value"), [("PORT", "many"), ("CLASSIC_HILLS", "nano,huge")])
def test_a_wrong_setting_names_itself(monkeypatch, name, value):
    monkeypatch.setenv(f"COREHILL_{name}", value)
    with pytest.raises(InvalidError, match=f"COREHILL_{name}"):
        load_settings()
