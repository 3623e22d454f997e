"""Fuzz the backup's reader, loader and migrations: `python -m tests.fuzz.backup`.

An input is a backup's text. It is packed here, because no mutation of packed bytes would pass the checksum.
"""

import gzip
import io
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import atheris
from sqlalchemy import inspect

from tests.fuzz.harness import fuzz

with atheris.instrument_imports(include=["hill"]):
    from hill.errors import InvalidError
    from hill.settings import Settings
    from hill.storage.backups import lines
    from hill.storage.backups.archive import Reader
    from hill.storage.backups.restoring import restore
    from hill.storage.backups.saving import back_up
    from hill.storage.database import Database
    from hill.storage.migrations import schema_problem
    from tests.support.released import RELEASED, released_data_folder

WORDS = ["[", "]", "],[", "{", '"', "\\", "\\ud800", "\\u0000", "null", "NaN", "1e999", "9" * 30, "[" * 2000]
WORDS += ["\n", '"end"\n', '"table":', '"columns":', '"last_id":', "alembic_version"]
lines.PIECE_BYTES = 1000  # so that small inputs reach the reader of long lines


def seeds():
    yield gzip.decompress((RELEASED / "hills" / "corehill.backup").read_bytes())
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Database(Settings(data=released_data_folder("classes", Path(folder))))) as database,
    ):
        back_up(database, backup := io.BytesIO())
    yield gzip.decompress(backup.getvalue())


def check(data):
    packed = gzip.compress(data, 1)
    with suppress(InvalidError):
        list(Reader(io.BytesIO(packed)).records())  # most inputs end here, which spares them a database
        check_restoring(packed)


def check_restoring(packed):
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Database(Settings(data=Path(folder), database_url=None))) as database,
    ):
        try:
            restore(database, io.BytesIO(packed))
        except InvalidError:
            assert not inspect(database.engine).get_table_names(), "a refused backup left tables"
        else:
            assert not schema_problem(database.engine)


if __name__ == "__main__":
    fuzz(check, list(seeds()), WORDS, max_bytes=2**19)
