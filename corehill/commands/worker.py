"""`corehill worker`: Fight queued matches for `corehill web`."""

import signal
from contextlib import suppress
from typing import Any

import click

from corehill.options import data_option, open_database
from hill.monitoring.logs import configure_logging
from worker.connecting import connect_broker
from worker.standalone import work


@click.command("worker")
@data_option
@click.option(
    "--cores", "worker_cores", type=click.IntRange(1), metavar="N", help="How many to use.  [default: all]"
)
def command(**settings: Any) -> None:
    """Fight matches, when woken through COREHILL_BROKER_URL. Start as many as you like."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), open_database(create=False, upgrade=False, **settings) as database:
        configure_logging(database.settings)
        work(database, connect_broker(database.settings, must_answer=True))
