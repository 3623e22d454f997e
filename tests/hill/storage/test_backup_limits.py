"""Long lines of real backups are read, and those of damaged ones are refused, in bounded memory."""

import gzip
import io
import json
import random
import resource
from contextlib import closing

import pytest
from sqlalchemy import insert, select

from hill.errors import InvalidError
from hill.settings import Settings
from hill.storage.backups import lines
from hill.storage.backups.restoring import restore
from hill.storage.backups.saving import back_up
from hill.storage.database import Database
from hill.storage.models import ServerValue
from testbed.servers import corehill
from tests.support.released import RELEASED

RELEASED_BACKUP = (RELEASED / "hills" / "corehill.backup").read_bytes()
HEADER = gzip.decompress(RELEASED_BACKUP).partition(b"\n")[0] + b"\n"
START = HEADER + b'{"table":"server_value","columns":["name","value"],"last_id":0}\n'
MEMORY_CAP = 512 * 2**20


@pytest.fixture
def empty(tmp_path):
    with closing(Database(Settings(data=tmp_path / "empty", database_url=None))) as database:
        yield database


def test_a_line_reads_alike_wherever_its_pieces_end(monkeypatch):
    rng = random.Random(1)
    values = [None, True, 0, -12345, 1.5e-30, "", 'a"],[\\', "é😀\n" * 9]
    for piece_bytes in range(1, 200):
        monkeypatch.setattr(lines, "PIECE_BYTES", piece_bytes)
        rows = [rng.choices(values, k=rng.randint(1, 5)) for _ in range(rng.randint(1, 9))]
        source = io.BytesIO(json.dumps(rows, separators=(",", ":")).encode() + b"\nnext")
        assert [row for part in lines.read_line(source) for row in part] == rows
        assert source.read() == b"next"


def test_a_line_may_be_longer_than_the_limit_of_a_row(database, empty, monkeypatch):
    monkeypatch.setattr(lines, "MAX_ROW_BYTES", 2 * lines.PIECE_BYTES)
    stored = [(f"{number:02}", "é" * 2**18) for number in range(5)]
    with database.write() as session:
        session.execute(insert(ServerValue), [{"name": name, "value": value} for name, value in stored])
    back_up(database, backup := io.BytesIO())
    restore(empty, io.BytesIO(backup.getvalue()))
    with empty.read() as session:
        assert session.execute(select(ServerValue.name, ServerValue.value).order_by("name")).all() == stored


@pytest.mark.parametrize(
    "text",
    [
        b"[" * 4000,
        START + b"[" * 100_000 + b"\n",
        START + b"[" * 2**21,
        START + b'{"a":' * 2**19,
        START + b"[[" + b"0," * 2**20,
        START + b"[" + b"[]," * 2**20,
        START + b'[["a",' + b"9" * 2**21,
        START + b'[["a",["b"]]]\n"end"\n',
        START + b'["ab"]\n"end"\n',
        START + b'[]\n"end"\n',
        START + b'[["a","\\ud800"]]\n"end"\n',
        START + START.removeprefix(HEADER) + b'"end"\n',
        HEADER + b'{"table":"alembic_version","columns":["version_num"],"last_id":0}\n[["a"]]\n"end"\n',
    ],
    ids=lambda text: str(text[-20:]),
)
def test_lines_that_no_backup_has_are_refused(empty, text):
    with pytest.raises(InvalidError, match=r"damaged|not a backup"):
        restore(empty, io.BytesIO(gzip.compress(text)))


def test_a_line_of_gigabytes_is_refused_under_a_memory_cap(tmp_path, monkeypatch):
    file = tmp_path / "huge.backup"
    file.write_bytes(gzip.compress(START + b'[["a","') + gzip.compress(b"x" * 2**24) * 256)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # each of its threads reserves memory
    refused = corehill(
        *("restore", file, "--data", tmp_path / "new"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP)),
    )
    assert refused.stderr == "Error: The backup is damaged: it has a row of more than 64 MB.\n"
