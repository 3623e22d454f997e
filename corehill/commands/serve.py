"""`corehill serve`: Start the whole server in one process."""

from contextlib import suppress
from typing import Any

import click

from corehill.options import data_option, open_database, smtp_port_option, web_options
from corehill.server.launcher import serve


@click.command("serve")
@data_option
@web_options
@click.option("--no-evolver", "evolver", flag_value=False, default=None, help="Breed no challengers.")
@click.option("--evolver-world", metavar="PRESET", help="Have the evolver run this world too.")
@click.option(
    "--evolver-cores",
    type=click.IntRange(1, 1024),
    metavar="N",
    help="Have the evolver breed on this many cores.  [default: 1]",
)
@smtp_port_option
def command(**settings: Any) -> None:
    """Start the server: site, API and workers."""
    with suppress(KeyboardInterrupt), open_database(**settings) as database:
        serve(database)
