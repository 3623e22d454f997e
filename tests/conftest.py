"""Fixtures that many tests share. The builders are in tests/support/ and testbed/."""

import os
import shutil
from contextlib import closing

import pytest
from flask import Flask
from jinja2 import FileSystemBytecodeCache

from hill.settings import ENV_PREFIX, Settings
from hill.storage.database import SQLITE_FILE, Database
from hill.web.app import create_app
from worker.wiring import connect_listeners

pytest_plugins = ["testbed.backends", "tests.support.browser"]
connect_listeners()


@pytest.fixture(scope="session", autouse=True)
def no_real_server_is_touched(tmp_path_factory):
    """A developer's own settings and data folder stay out of every test and its processes."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.upper().startswith(ENV_PREFIX)]:
            patch.delenv(name)
        patch.setenv(f"{ENV_PREFIX}DATA", str(tmp_path_factory.mktemp("default-data")))
        yield


@pytest.fixture(scope="session", autouse=True)
def apps_and_accounts_come_cheap(tmp_path_factory):
    """Compiling templates and hashing passwords would take much of each web test. Servers still do both."""
    compiled = FileSystemBytecodeCache(tmp_path_factory.mktemp("templates"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Flask, "jinja_options", {"bytecode_cache": compiled})
        patch.setattr("hill.accounts.passwords.SCRYPT_COST", 16)
        yield


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("migrated")
    Database.open(Settings(data=folder)).close()
    return folder / SQLITE_FILE


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_databases") and "database" in metafunc.fixturenames:
        metafunc.parametrize("database", ["sqlite", "postgresql"], indirect=True)


@pytest.fixture
def database(request, tmp_path, migrated_file, monkeypatch):
    """An empty database of the current schema. Nothing fights its matches until a test calls work_off().

    A test marked `both_databases` runs on PostgreSQL too, and so do the processes that it starts.
    """
    (tmp_path / "data").mkdir()
    if getattr(request, "param", None) == "postgresql":
        monkeypatch.setenv(f"{ENV_PREFIX}DATABASE_URL", request.getfixturevalue("postgres_url"))
    else:
        shutil.copy(migrated_file, tmp_path / "data")
    with closing(Database(Settings(data=tmp_path / "data"))) as database:
        yield database


@pytest.fixture
def client(database):
    return create_app(database).test_client()
