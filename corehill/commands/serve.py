"""`corehill serve`: the whole server in one process."""

from contextlib import suppress
from typing import Any

import click

from corehill.options import data_option, open_database


@click.command("serve")
@data_option
@click.option("--host", metavar="H", help="The address to listen on.  [default: 127.0.0.1]")
@click.option(
    "--port", type=click.IntRange(0, 65_535), metavar="N", help="0 picks a free one.  [default: 8000]"
)
@click.option("--public-url", metavar="URL", help="How others reach this server, for links.")
def command(**settings: Any) -> None:
    """Start the server: site, API and workers."""
    with suppress(KeyboardInterrupt), open_database(**settings) as database:
        from corehill.launcher import serve

        serve(database)
