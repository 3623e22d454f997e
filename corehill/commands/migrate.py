"""`corehill migrate`: Create or upgrade the database's tables."""

from pathlib import Path

import click

from corehill.options import data_option, open_database


@click.command("migrate")
@data_option
def command(data: Path | None) -> None:
    """Create or upgrade the database's tables. `serve` and `web` do this too."""
    with open_database(data=data):
        click.echo("The database is up to date.")
