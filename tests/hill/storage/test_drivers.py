import sqlite3
import sys

import pytest

from hill.errors import StorageError
from hill.settings import Settings
from hill.storage.database import Database
from testbed.servers import running_server


def test_an_old_sqlite_is_named_at_start(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    with pytest.raises(StorageError, match=r"has SQLite 3\.34\.1, and Corehill needs 3\.35"):
        Database.open(Settings(data=tmp_path))


def test_a_missing_postgresql_driver_is_named_with_its_remedy(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(StorageError, match=r'pip install "psycopg\[binary\]"'):
        Database.open(Settings(database_url="postgresql://127.0.0.1:1/none"))


def test_a_server_on_sqlite_needs_no_postgresql_driver(tmp_path):
    with running_server(tmp_path, prelude="import sys; sys.modules['psycopg'] = None") as server:
        assert server.http.get("/healthz").status_code == 200
