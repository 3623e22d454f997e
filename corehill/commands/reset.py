"""`corehill reset`: Print a link that replaces an account's lost password."""

from pathlib import Path

import click

from corehill.options import data_option, open_database
from hill.accounts.accounts import find_account
from hill.accounts.resets import RESET_HOURS, issue_reset_link
from hill.storage.models.base import utc_now


@click.command("reset")
@click.argument("name")
@data_option
def command(name: str, data: Path | None) -> None:
    """Print a one-time link with which the holder of the account NAME chooses a new password."""
    with open_database(data=data, create=False) as database, database.write() as session:
        account = find_account(session, name)
        link = issue_reset_link(session, database.settings, account, utc_now(), operators_too=True)
    click.echo(
        f"Give this link to {account.name} alone. It works once, within {RESET_HOURS} hours.", err=True
    )
    click.echo(link)
