"""`corehill backup`: Save the whole database in one file, while the server runs."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import click

from corehill.options import data_option, open_database
from hill.storage.backups.saving import back_up


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@data_option
def command(file: Path, data: Path | None) -> None:
    """Write everything that the server stores to a new FILE, or to standard output if FILE is -.

    The server may go on running. The file holds private source and password hashes, so keep it private.
    """
    # A backup made just before an upgrade must not be what migrates the database.
    with open_database(data=data, create=False, upgrade=False) as database:
        try:
            with _standard_output() if str(file) == "-" else _new_private_file(file) as output:
                rows = back_up(database, output)
        except OSError as error:
            raise click.ClickException(f"Cannot write the backup to {file}: {error.strerror}.") from None
    click.echo(f"Backed up {rows:,} rows.", err=True)


@contextmanager
def _standard_output() -> Iterator[IO[bytes]]:
    output = click.open_file("-", "wb")
    if output.isatty():
        raise click.ClickException("A backup is not for a terminal. Name a file, or redirect the output.")
    yield output
    output.flush()


@contextmanager
def _new_private_file(path: Path) -> Iterator[IO[bytes]]:
    """Open a file that only its owner can read. It gets its name once it is complete."""
    if os.path.lexists(path):
        raise click.ClickException(f"{path} exists already. Give the backup a new name.")
    with tempfile.TemporaryDirectory(prefix=".corehill-backup-", dir=path.parent) as folder:
        partial = Path(folder) / "partial"
        partial.touch(mode=0o600)
        with partial.open("wb") as output:
            yield output
            output.flush()
            os.fsync(output.fileno())
        partial.rename(path)
