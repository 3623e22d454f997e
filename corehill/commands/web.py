"""`corehill web`: Start only the site and the API, without workers."""

from contextlib import suppress
from typing import Any

import click

from corehill.options import data_option, open_database, web_options
from corehill.server.launcher import serve_web


@click.command("web")
@data_option
@web_options
def command(**settings: Any) -> None:
    """Start only the site and the API. Workers fight behind COREHILL_BROKER_URL."""
    with suppress(KeyboardInterrupt), open_database(**settings) as database:
        serve_web(database)
