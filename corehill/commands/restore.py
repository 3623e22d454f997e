"""`corehill restore`: Load a backup into an empty database."""

from pathlib import Path
from typing import IO

import click

from corehill.options import data_option, open_database
from hill.storage.backups.restoring import restore


@click.command("restore")
@click.argument("file", type=click.File("rb"))
@data_option
def command(file: IO[bytes], data: Path | None) -> None:
    """Load a backup into a new data folder, or into the empty database at COREHILL_DATABASE_URL.

    FILE may be - for standard input. If anything is wrong, the database stays as it was.
    """
    with open_database(data=data, upgrade=False) as database:
        rows = restore(database, file)
    click.echo(f"Restored {rows:,} rows.")
