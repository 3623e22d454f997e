"""`corehill invite`: Print a link that makes an operator's account."""

from pathlib import Path

import click

from corehill.options import data_option, open_database
from hill.accounts.accounts import setup_link


@click.command("invite")
@data_option
@click.option("--public-url", metavar="URL", help="The server's address, if it is not the configured one.")
def command(data: Path | None, public_url: str | None) -> None:
    """Print a one-time link that makes an operator's account."""
    with open_database(data=data, public_url=public_url, create=False) as database:
        click.echo(setup_link(database, another=True))
