import gzip
import io
import json
import random
from contextlib import closing
from datetime import date, datetime

import pytest
from sqlalchemy import JSON, MetaData, delete, insert, inspect, select

import mars
from hill.errors import ConflictError, InvalidError
from hill.settings import Settings
from hill.storage.backups import saving
from hill.storage.backups.restoring import restore
from hill.storage.backups.saving import back_up
from hill.storage.database import Database
from hill.storage.migrations import migrate, schema_problem
from hill.storage.models import Base, Program
from hill.storage.programs import store_program
from testbed.servers import corehill, running_server
from tests.support.hills import bomber, challenge, fill, make_hill, names, problems, send, table, work_off
from tests.support.released import released_data_folder

KINDS = ["sqlite", "postgresql"]
SAMPLES = {
    int: 2**40,
    float: 0.1 + 0.2,
    bool: True,
    str: "é'\"\\\n\u2028😀",
    bytes: bytes(range(256)),
    datetime: datetime.fromisoformat("2030-01-02T03:04:05.000006"),
    date: date(2030, 1, 2),
}


@pytest.fixture(params=KINDS)
def target(request, tmp_path):
    """A database without tables."""
    url = request.getfixturevalue("empty_postgres_url") if request.param == "postgresql" else None
    with closing(Database(Settings(data=tmp_path / "target", database_url=url))) as target:
        yield target


def backup_of(database):
    output = io.BytesIO()
    back_up(database, output)
    return output.getvalue()


def stored_tables(connection):
    stored = MetaData()
    stored.reflect(connection, only=lambda name, _: name in Base.metadata.tables)
    return stored.sorted_tables


def contents(database):
    with database.engine.connect() as connection:
        return {
            each.name: connection.execute(select(each).order_by(*each.primary_key)).mappings().all()
            for each in stored_tables(connection)
        }


def put_a_row_in_every_table(database):
    """Every number is the same, so every foreign key finds its row."""

    def sample(column):
        return [None, {"a": 1.5}] if isinstance(column.type, JSON) else SAMPLES[column.type.python_type]

    with database.engine.begin() as connection:
        for each in stored_tables(connection):
            connection.execute(insert(each).values({column: sample(column) for column in each.c}))


@pytest.mark.both_databases
def test_every_column_of_every_table_arrives_in_either_database(database, target):
    put_a_row_in_every_table(database)
    assert restore(target, io.BytesIO(backup_of(database))) == len(Base.metadata.tables)
    assert contents(target) == contents(database)
    for name in Base.metadata.tables:
        references = inspect(target.engine).get_foreign_keys(name)
        assert len(references) == len(Base.metadata.tables[name].foreign_key_constraints)


@pytest.mark.both_databases
def test_a_restored_hill_carries_on_and_gives_out_no_old_id(database, target):
    make_hill(database, size=3)
    fill(database, map(bomber, range(5)))
    send(database, bomber(5))
    with database.write() as session:
        deleted = store_program(session, mars.assemble(bomber(6), mars.Rules.named("nano")))
        session.execute(delete(Program).where(Program.id == deleted))
    migrate(target.engine)
    restore(target, io.BytesIO(backup_of(database)))
    assert contents(target) == contents(database)
    work_off(database)
    work_off(target)
    assert table(target) == table(database)
    assert challenge(target, bomber(7)).warrior.warrior_id == deleted + 1
    assert not problems(target)


@pytest.mark.both_databases
def test_a_backup_shows_one_moment_and_blocks_no_writer(database, tmp_path, monkeypatch):
    make_hill(database)
    fill(database, map(bomber, range(3)))
    before, copy, numbers = contents(database), saving._copy, iter(range(3, 100))

    def copy_after_a_challenge(connection, copied, writer):
        if copied.name in ("account", "match", "warrior"):
            challenge(database, bomber(next(numbers)))
        return copy(connection, copied, writer)

    monkeypatch.setattr(saving, "_copy", copy_after_a_challenge)
    with closing(Database(Settings(data=tmp_path / "target", database_url=None))) as target:
        restore(target, io.BytesIO(backup_of(database)))
        assert (contents(target), len(names(database))) == (before, 6)


def test_a_backup_of_the_first_release_is_migrated(tmp_path, target):
    with closing(Database(Settings(data=released_data_folder("hills", tmp_path / "old")))) as old:
        restore(target, io.BytesIO(backup_of(old)))
        assert schema_problem(old.engine) and not schema_problem(target.engine)
        migrate(old.engine)
        assert contents(target) == contents(old)


def test_a_database_in_use_is_refused_and_left_alone(database, target):
    migrate(target.engine)
    make_hill(target)
    before = contents(target)
    with pytest.raises(ConflictError, match="not empty"):
        restore(target, io.BytesIO(backup_of(database)))
    assert contents(target) == before


def test_a_damaged_backup_is_refused_and_leaves_nothing(database, target):
    make_hill(database)
    fill(database, map(bomber, range(3)))
    whole, rng = backup_of(database), random.Random(1)
    lines = gzip.decompress(whole).splitlines(keepends=True)
    programs = next(index for index, line in enumerate(lines) if b'"table":"program"' in line) + 1
    flipped = [whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :] for at in (rng.randrange(200, 1500), -6)]
    edited = [lines[:-1], lines[:programs] + lines[programs + 1 :], lines[: programs + 1] + lines[programs:]]
    for damaged in (whole[:30], whole[:-1], *flipped, *(gzip.compress(b"".join(each)) for each in edited)):
        with pytest.raises(InvalidError, match="damaged"):
            restore(target, io.BytesIO(damaged))
        assert inspect(target.engine).get_table_names() == []


@pytest.mark.parametrize("change", [{"version": 2}, {"revision": "future"}])
def test_a_backup_from_a_newer_version_says_so(database, change):
    header, rest = gzip.decompress(backup_of(database)).split(b"\n", 1)
    newer = gzip.compress(json.dumps(json.loads(header) | change).encode() + b"\n" + rest)
    with pytest.raises(InvalidError, match="newer version"):
        restore(database, io.BytesIO(newer))


@pytest.mark.parametrize(
    "other", [b"", b"SQLite format 3\0", gzip.compress(b"text", mtime=0), gzip.compress(b"[1]", mtime=0)]
)
def test_another_kind_of_file_says_so(database, other):
    with pytest.raises(InvalidError, match="not a backup"):
        restore(database, io.BytesIO(other))


def test_the_commands_move_a_running_server_to_postgresql(
    tmp_path, database, empty_postgres_url, monkeypatch
):
    data, file = database.settings.data, tmp_path / "hill.backup"
    make_hill(database)
    with running_server(data) as server:
        for number in range(3):
            server.result(server.send("test", bomber(number)))
        assert corehill("backup", file, "--data", data).returncode == 0
    assert file.stat().st_mode & 0o777 == 0o600
    assert "exists already" in corehill("backup", file, "--data", data).stderr
    monkeypatch.setenv("COREHILL_DATABASE_URL", empty_postgres_url)
    with file.open("rb") as source:
        assert "Restored" in corehill("restore", "-", stdin=source).stdout
    with closing(Database(Settings())) as moved:
        assert (table(moved), problems(moved)) == (table(database), [])
