"""The subcommands of `corehill hill` that hand a hill's warriors over, take it out, or close it."""

from functools import partial
from pathlib import Path

import click

from corehill.confirming import confirmed, yes_option
from corehill.options import data_option, open_database
from hill.accounts.takeovers import TAKEOVER_DAYS, issue_takeover, takeover_url, written_by
from hill.koth.closing import delete_hill, rename_hill, set_archived
from hill.koth.hills import find_hill
from hill.koth.losses import listed
from hill.storage.models.base import utc_now
from mars import printable


@click.command()
@click.argument("key")
@click.argument("new_key")
@data_option
def rename(key: str, new_key: str, data: Path | None) -> None:
    """Give a hill a new key. Links and mail with the old key still reach it."""
    with open_database(data=data, create=False) as database, database.write() as session:
        hill = rename_hill(session, find_hill(session, key).id, new_key)
    click.echo(f"Renamed {key.lower()} to {hill.key}.")


@click.command()
@click.argument("key")
@data_option
def archive(key: str, data: Path | None) -> None:
    """Freeze a hill and take it off the lists. Its pages stay."""
    click.echo(f"Archived {_set_archived(key, data, True)}.")


@click.command()
@click.argument("key")
@data_option
def reopen(key: str, data: Path | None) -> None:
    """Let an archived hill take warriors again."""
    click.echo(f"Reopened {_set_archived(key, data, False)}.")


@click.command()
@click.argument("key")
@yes_option
@data_option
def delete(key: str, yes: bool, data: Path | None) -> None:
    """Delete a hill for good, with its warriors and its history."""
    with open_database(data=data, create=False) as database:
        confirmed(partial(delete_hill, database, key), yes)
    click.echo(f"Deleted {key.lower()}.")


@click.command("takeover-link")
@click.argument("key")
@click.argument("author")
@data_option
def takeover_link(key: str, author: str, data: Path | None) -> None:
    """Print a link with which an author takes over their imported warriors."""
    with open_database(data=data, create=False) as database, database.write() as session:
        warriors = written_by(session, find_hill(session, key), author)
        url = takeover_url(session, database.settings, issue_takeover(session, warriors, utc_now()))
    names = listed([each.name for each in warriors])
    click.echo(
        printable(f"For {TAKEOVER_DAYS} days, whoever opens this link can take over {names}."), err=True
    )
    click.echo(url)


@click.command()
@click.argument("key")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@data_option
def export(key: str, folder: Path, data: Path | None) -> None:
    """Write a hill's public pages to a new folder. They need no server."""
    from hill.web.static_export import export_hill  # Flask is slow to import

    with open_database(data=data, create=False) as database:
        count = export_hill(database, key, folder)
    click.echo(f"Wrote {count:,} files. Open {folder / 'index.html'}.")


def _set_archived(key: str, data: Path | None, is_archived: bool) -> str:
    with open_database(data=data, create=False) as database, database.write() as session:
        return set_archived(session, find_hill(session, key).id, is_archived).key


COMMANDS = [rename, archive, reopen, delete, takeover_link, export]
