"""`corehill evolver`: the daemon that breeds for a server's hills."""

import logging
import os
import re
import sys
import threading
from pathlib import Path

import click

import mars

FAREWELL_SECONDS = 3  # to save, once the server is gone
LOCK_SECONDS = 2 * FAREWELL_SECONDS  # the child of a killed server may still be leaving
LOWEST_PRIORITY = 19


@click.command("evolver")
@click.option(
    "--url", envvar="COREHILL_EVOLVER_URL", default="http://localhost:8000", show_default=True, metavar="URL"
)
@click.option(
    "--state",
    "folder",
    envvar="COREHILL_EVOLVER_STATE",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where it keeps its runs and its password.  [default: one for each URL, in your user data folder]",
)
@click.option("--world", envvar="COREHILL_EVOLVER_WORLD", metavar="PRESET", help="Also run this world.")
@click.option(
    "--patience-minutes",
    envvar="COREHILL_EVOLVER_PATIENCE_MINUTES",
    type=click.FloatRange(0),
    default=5,
    show_default=True,
    help="Rest a hill after breeding this long without a gain. 0 never rests.",
)
@click.option("--child", is_flag=True, hidden=True, help="Log only trouble, and end when stdin closes.")
def command(url: str, folder: Path | None, world: str | None, patience_minutes: float, child: bool) -> None:
    """Keep breeding challengers for a server's hills, on one core.

    COREHILL_EVOLVER_TOKEN may hold an API token. With the server's own, it also reports to the evolver page.
    """
    stop = threading.Event()
    if child:
        threading.Thread(target=_end_with_parent, args=[stop], daemon=True).start()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # before numpy starts its threads

    import platformdirs
    from filelock import FileLock, Timeout

    from evolver.daemon.hosting import open_host
    from evolver.daemon.ledger import Store
    from evolver.daemon.loop import Daemon
    from evolver.terminal import stop_requests
    from hillclient import Client, ClientError

    if hasattr(os, "nice"):
        os.nice(LOWEST_PRIORITY)
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s evolver: %(message)s")
    logging.getLogger("evolver").setLevel(logging.WARNING if child else logging.INFO)
    token = os.environ.get("COREHILL_EVOLVER_TOKEN")
    own_folders = platformdirs.user_data_path("corehill-evolver", appauthor=False)
    folder = folder or own_folders / re.sub(r"\W+", "-", url.rstrip("/").rpartition("@")[2])
    try:
        with Client(url, token) as client:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(folder / "lock", timeout=LOCK_SECONDS), stop_requests(stop):
                try:
                    host = open_host(world, folder / "world") if world else None
                except ValueError as error:
                    raise click.BadParameter(mars.printable(str(error)), param_hint="--world") from None
                if not child:
                    click.echo(f"Breeding for {client.url} with its state in {folder}. Ctrl-C stops it.")
                Daemon(client, Store(folder), stop, 60 * patience_minutes, host, reports=bool(token)).run()
    except Timeout:
        raise click.ClickException(f"Another evolver is using {folder}. Give another --state.") from None
    except (ClientError, OSError) as error:
        raise click.ClickException(mars.printable(str(error))) from None


def _end_with_parent(stop: threading.Event) -> None:
    """The system closes the parent's end of the pipe however it dies."""
    while os.read(sys.stdin.fileno(), 1):
        pass
    stop.set()
    threading.Event().wait(FAREWELL_SECONDS)
    os._exit(0)  # every file is replaced whole, so this loses one turn at most
