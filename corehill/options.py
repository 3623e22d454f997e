"""Shared options of the server's commands, and how those commands open the database."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import click
from sqlalchemy.exc import OperationalError

import mars
from hill.errors import HillError
from hill.settings import load_settings
from hill.storage.database import Database
from worker.wiring import connect_listeners

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="The server's data folder.  [default: your user data folder]",
)
smtp_port_option = click.option(
    "--smtp-port",
    type=click.IntRange(0, 65_535),
    metavar="N",
    help="Where mail is taken. 0 picks a free one.  [default: 8025, if it is free]",
)


def web_options(command: Callable[..., None]) -> Callable[..., None]:
    host = click.option("--host", metavar="H", help="The address to listen on.  [default: 127.0.0.1]")
    port = click.option(
        "--port", type=click.IntRange(0, 65_535), metavar="N", help="0 picks a free one.  [default: 8000]"
    )
    public_url = click.option("--public-url", metavar="URL", help="How others reach this server, for links.")
    return host(port(public_url(command)))


@contextmanager
def open_database(*, create: bool = True, upgrade: bool = True, **settings: Any) -> Iterator[Database]:
    """Open the database. A HillError inside the block ends the command with its message."""
    connect_listeners()
    try:
        with closing(Database.open(load_settings(**settings), create=create, upgrade=upgrade)) as database:
            yield database
    except OperationalError as error:
        raise click.ClickException(f"The database failed: {error.orig}") from None
    except (HillError, mars.RulesError, mars.FolderError) as error:
        raise click.ClickException(mars.printable(str(error))) from None
