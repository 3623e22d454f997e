"""Write the revision that takes the schema from the last revision to the models."""

import sys
import tempfile
from pathlib import Path

from alembic import command

from hill.settings import Settings
from hill.storage.database import Database
from hill.storage.migrations import alembic_config

with tempfile.TemporaryDirectory() as folder:
    database = Database.open(Settings(data=Path(folder), database_url=None))
    with database.engine.begin() as connection:
        command.revision(alembic_config(connection), message=sys.argv[1], autogenerate=True)
    database.close()
