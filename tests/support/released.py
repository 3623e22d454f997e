"""Files that the first release wrote. They never change."""

import gzip
from pathlib import Path

from hill.storage.database import SQLITE_FILE

RELEASED = Path(__file__).parents[1] / "released"


def released_data_folder(name, folder):
    """Unpack tests/released/NAME/corehill.db.gz into a data folder."""
    folder.mkdir(exist_ok=True)
    (folder / SQLITE_FILE).write_bytes(gzip.decompress((RELEASED / name / "corehill.db.gz").read_bytes()))
    return folder
